"""Invented decisions, model-labelled: each with a rewording, a contradiction, and another from the same template.

Each line is a decision, its problem and its reason.
"""

_TABLE = """
Hash passwords with bcrypt | Plain SHA-1 hashes were cracked after a leak. | It is slow on purpose.
Passwords are hashed using bcrypt | After the leak our SHA-1 hashes were cracked. | Slowness is the point.
Hash passwords with argon2id | Password hashes must resist graphics cards. | It needs much memory.
Hash uploaded files with SHA-256 | The same file was stored many times. | Equal files get one name.

Upload size is limited to 10 MB | Huge uploads filled the disk. | Real documents are far smaller.
Uploads may be no larger than 10 megabytes | The disk was filled by very large uploads. | No real document is that big.
Upload size is limited to 50 MB | Scanned contracts fail to upload. | Scans run to 40 MB.
Avatar width is limited to 512 pixels | Profile pages loaded slowly. | No screen shows more.

Access tokens expire after one hour | A stolen token worked for weeks. | Refresh tokens hide the expiry.
An access token is valid for 60 minutes | Stolen tokens stayed usable for weeks. | Refresh hides it.
Access tokens expire after 15 minutes | Revoked staff kept access too long. | Audit asks for it.
Invitation links expire after one week | Old invitations let strangers join. | People answer within days.

Never log request bodies | Card numbers turned up in the logs. | Bodies hold personal data.
Request bodies must not be logged | We found card numbers in log files. | They contain personal data.
Always log request bodies | Support cannot replay failed requests. | A replay needs the body.
Never cache error responses | One outage was served for an hour. | Errors pass quickly.

Paginate list endpoints with cursors | Offsets skipped rows while the table grew. | A cursor is stable under inserts.
List endpoints use cursor pagination | Rows were skipped with offsets during inserts. | Cursors stay stable.
Paginate list endpoints with offsets | People want to jump to page ten of a list. | Offsets allow any page.
Secure admin endpoints with passkeys | An admin was phished. | Passkeys are bound to the site.

Timestamps are stored in UTC | Daylight saving shifted the nightly totals. | UTC has no jumps.
Keep all timestamps in UTC | Nightly totals moved when daylight saving began. | There are no jumps in UTC.
Timestamps are stored in local time | Shops read timestamps in their own zone. | No conversion is needed.
Prices are stored in euros | Mixed currencies broke sums. | The books are in euros.

Use Kafka for order events | Direct calls lost events during deploys. | The log can be replayed.
Order events go through Kafka | Events were lost in deploys with direct calls. | We can replay the log.
Use RabbitMQ for order events | Running the brokers takes a whole person. | It is simpler to run.
Use Kafka for click tracking | The analytics table could not keep up. | It absorbs bursts.

Deleted accounts are soft deleted | People asked for their account back. | A flag is easy to undo.
Soft delete accounts | Users wanted a deleted account restored. | Undoing a flag is easy.
Deleted accounts are hard deleted | The law requires erasure of accounts. | Flags leave the data there.
Old drafts are hard deleted | Drafts took half of the database. | Nobody misses them.

Validate input on the server | Forged requests got past the form. | Clients cannot be trusted.
Input validation happens on the server | The form was bypassed by forged requests. | We cannot trust a client.
Validate input on the client | Validation round trips make forms slow. | Feedback is instant.
Render charts on the server | Old phones froze on big charts. | An image is cheap to show.

Commit the offset after the message is processed | A crash lost messages in flight. | Repeats are harmless.
Process the message before committing the offset | Messages were lost when a worker crashed. | A repeat does no harm.
Commit the offset before the message is processed | A poison message was retried forever. | Losing one is fine.
Send the receipt after the payment is captured | Receipts went out for failed payments. | Capture is final.

Back up the database daily | A bad migration cost a week of data. | A day's loss is bearable.
The database is backed up once a day | We lost a week of data to a migration. | Losing a day is bearable.
Back up the database hourly | A day of orders is too much data to lose. | Snapshots are cheap.
Rebuild the sitemap daily | New pages were found late. | Crawlers come once a day.

The connection pool holds 20 connections | Postgres ran out of connections at peak. | Five pods fit the limit.
Cap the pool at twenty connections | At peak, Postgres had no connections left. | The limit fits five pods.
The connection pool holds 100 connections | Requests wait for a free connection. | The bouncer takes more.
The worker pool holds 8 threads | Image jobs starved the CPU. | There are eight cores.

Email addresses are case-insensitive | One person got two accounts. | Providers ignore case.
Treat email addresses as case-insensitive | The same person ended up with two accounts. | Mail providers ignore case.
Email addresses are case-sensitive | Two mailboxes were merged into one account. | The standard allows it.
Coupon codes are case-sensitive | We ran out of short codes. | It doubles the alphabet.

Deliver webhooks from a queue, never in the request | A slow merchant held a web worker. | Workers can wait.
Webhooks are delivered from a queue | Slow merchants blocked web workers. | A queue worker can wait.
Deliver webhooks in the request | Merchants need the webhook before the redirect. | Order matters.
Deliver parcels from the nearest depot | Shipping took four days. | Short routes are quick.

会话数据使用Redis保存 | 多台服务器之间无法共享会话。 | 读写速度快。
用Redis保存会话数据 | 会话无法在多台服务器之间共享。 | 读写很快。
会话数据使用MySQL保存 | 重启后会话全部丢失。 | 数据可以持久化。
商品图片使用CDN分发 | 海外用户加载图片很慢。 | 节点离用户更近。

禁止在日志中记录手机号 | 日志泄露了用户隐私。 | 合规要求。
日志里不要记录手机号 | 用户隐私通过日志泄露。 | 这是合规要求。
必须在日志中记录手机号 | 客服无法通过日志定位用户。 | 便于排查。
禁止在循环中查询数据库 | 列表页太慢。 | 批量查询更快。
"""

SUBJECTS = [
    dict(zip(("stored", "repeat", "opposite", "other"), (line.split(" | ") for line in block.split("\n")), strict=True))
    for block in _TABLE.strip().split("\n\n")
]

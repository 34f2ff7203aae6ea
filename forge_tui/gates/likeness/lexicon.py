"""The words that decide what a sentence claims, in English and Chinese."""

from forge_tui.index.terms import word_terms


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _stem(word: str) -> str:
    return next(iter(word_terms(word)), word) if word.isascii() else word


NEGATIONS = _set(
    "no not never cannot nobody nothing none neither avoid avoids stop forbid forbids forbidden prohibit prohibited "
    "ban banned disallow disallowed 不 禁止 勿 无需 无须 严禁 避免"
)

CHOICE_MARKS = _set(
    "use uses using adopt adopts prefer prefers choose pick as in into via through with by "
    "使用 采用 选用 改用 改为 用 通过 存入 存在 放在 保存在 存储在 写入 以"
)
"""What follows one of these is the thing chosen: "cache results *in* Redis"."""
WEAK_CHOICE_MARKS = _set("to from on at per is are be over inside under")
"""What follows may be a choice ("read *from* the replica") or the subject ("calls *to* the tax service")."""
SUBJECT_MARKS = _set("for when if unless during because so while where whenever 来 作为 用于 对 进行")

FILLERS = frozenset(
    map(
        _stem,
        _set(
            "use always every need ensure make sure keep kept store held hold save go goes get got put set take taken "
            "give given done part time times max maximum limit cap capped require happen run ran live stay remain "
            "decide chosen option one new shall"
        ),
    )
) | frozenset("的了在就是和与及都要应须必将被把会超过最多少于则并且一律始终总该得能可所有每中时其为")

# Each axis has two poles. Words of one pole agree, and words of different poles contradict.
_AXES = (
    ("before prior ahead 之前 前", "after afterwards following 之后 后"),
    ("enable enabled on activate 启用 开启 打开", "disable disabled off deactivate 禁用 关闭 停用"),
    ("synchronous synchronously sync blocking inline 同步", "asynchronous asynchronously async background 异步"),
    ("allow allowed permit accept tolerate ignore 允许 接受 忽略", "deny denied reject refuse block 拒绝"),
    ("include included 包含", "exclude excluded omit omitted strip stripped 排除"),
    ("mandatory compulsory 必填 必选", "optional 可选 选填"),
    ("ascending oldest 升序", "descending newest 降序"),
    ("client browser frontend 客户端 前端", "server backend 服务端 后端"),
    ("eager eagerly", "lazy lazily"),
    ("optimistic optimistically 乐观", "pessimistic pessimistically 悲观"),
    ("soft 软", "hard permanently 硬"),
    ("public publicly 公开", "private privately 私有"),
    ("automatic automatically automated 自动", "manual manually 手动"),
    ("sequential sequentially serially 串行", "parallel concurrent concurrently 并行"),
    ("inside within", "outside"),
    ("uppercase upper 大写", "lowercase lower 小写"),
    ("stateful", "stateless"),
    ("increase raise 增加", "decrease reduce 减少"),
    ("least minimum 至少 最少", "most 至多 最多"),
    ("up", "down"),
    ("true", "false"),
    ("open", "closed"),
    ("only restricted", "any anyone everyone"),
)
POLES = {
    form: (axis, side)
    for axis, sides in enumerate(_AXES)
    for side, words in enumerate(sides)
    for word in words.split()
    for form in ((word, f"{word}s", f"{word}d", f"{word}ed") if len(word) > 3 and word.isascii() else (word,))
}
ORDER_AXIS, BOUND_AXIS = POLES["before"][0], POLES["least"][0]
RELATIONS = _set("before after over from to than into above below then inside 先 前 后 从 比")
"""With one of these, the same words in another order say something else."""
SMALL_OPPOSITES = [
    _set(pair) for pair in ("< > <= >=", "= == !=", "must may", "all some", "and or", "always sometimes")
]
NEGATING_PREFIXES = ("un", "non", "in", "im", "dis")

CHINESE_WORDS = sorted(
    (
        word
        for word in (*NEGATIONS, *CHOICE_MARKS, *SUBJECT_MARKS, *POLES, "用户", "不同", "后台")
        if not word.isascii()
    ),
    key=len,
    reverse=True,
)
"""Kept whole when a sentence is cut into characters. The last few only look like marks."""

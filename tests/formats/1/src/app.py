from payments import webhooks
from search import index

ROUTES = [webhooks.receive, index.find]

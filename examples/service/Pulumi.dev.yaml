config:
  aws:region: eu-west-1
  checkout:markets: [ie]

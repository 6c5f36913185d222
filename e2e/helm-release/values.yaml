token: example-token
extraArgs:
  - --address=127.0.0.1
  - --secure-port=0
  - --feature-gates=LegacyNodeRoleBehavior=true,ContextualLogging=true

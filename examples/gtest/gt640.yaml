devices: [{profile: gt640, allocation: eager}]
expect:
  growth: none

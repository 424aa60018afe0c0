# Which boxes have a domino tiling that crosses every plane? Run it with `pavage classify`.
shape: mxnxk
fault_free: true

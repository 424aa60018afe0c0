# De Bruijn: which boxes do 1x2x4 bricks fill? Run it with `pavage classify`.
shape: mxnxk
pieces: 1x2x4

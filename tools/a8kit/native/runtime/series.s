; The polynomials, from their highest powers down. They are those of the mended free ROMs, so a
; compiled program gives the same last digits as it does there.

; sin(x*pi/2)/x, in powers of x*x. The last term is a quarter turn.
sine_terms:
        .hex BD0354733858
        .hex 3E0160433174
        .hex BE4681745801
        .hex 3F0796926204
        .hex BF6459640862
        .hex 400157079632

; atan(x)/x, in powers of x*x.
arctangent_terms:
        .hex 3E1598338003
        .hex BE9531150179
        .hex 3F0267965742
        .hex BF0491748107
        .hex 3F0702358938
        .hex BF0891912413
        .hex 3F1108288667
        .hex BF1428295935
        .hex 3F1999985908
        .hex BF3333333043
        .hex 3F9999999999

; log10((1+z)/(1-z))/z, in powers of z*z.
logarithm_terms:
        .hex 400148887155
        .hex C00182082745
        .hex 400111790714
        .hex BF2683611234
        .hex 3F1430265026
        .hex 3F0889946908
        .hex 3F1246096239
        .hex 3F1736975829
        .hex 3F2895300135
        .hex 3F8685889621

; 10^(x/2).
power_terms:
        .hex 3D1846590904
        .hex 3D5602989823
        .hex 3E0555620506
        .hex 3E3219810322
        .hex 3F0168599797
        .hex 3F0732033079
        .hex 3F2543345959
        .hex 3F6627373010
        .hex 400115129255
        .hex 3F9999999999

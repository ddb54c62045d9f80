; Lets POKEY's random generator run for an exact number of scanlines, and takes a sample of it.
; Then it stops the emulator in the vertical blank, where a snapshot can be loaded.
; The generator stands still while SKCTL is 0, as it is on entry and at the end.

AUDCTL  = $D208
RANDOM  = $D20A
SKCTL   = $D20F
DMACTL  = $D400
WSYNC   = $D40A
VCOUNT  = $D40B
NMIEN   = $D40E

; random_position.py knows these addresses too.
scanlines  = $0680              ; three bytes
breakpoint = $0683              ; the address at which the emulator stops
sample     = $0685              ; three bytes

; A snapshot doesn't hold the progress of the paddles' scan either. Bit 2, for the fast scan,
; finishes that, so that a run and its repeat go on from the same point.
RUNNING = %111
LAST_PICTURE_LINES = 246 / 2    ; what VCOUNT shows on scanlines 246 and 247

        .org $0600
        lda #0
        sta NMIEN
        sta DMACTL
        sta AUDCTL              ; the generator's usual mode, of 17 bits
        jsr next_scanline
        lda #RUNNING
        sta SKCTL
count:  lda scanlines
        bne @low
        lda scanlines+1
        bne @middle
        dec scanlines+2
        bmi counted
@middle:
        dec scanlines+1
@low:   dec scanlines
        sta WSYNC
        jmp count

counted:
        sta SKCTL               ; A is 0, and the last scanline has begun by now
@above: lda VCOUNT
        bne @above
@below: jsr next_scanline
        lda VCOUNT
        cmp #LAST_PICTURE_LINES
        bne @below
        jsr next_scanline
        jsr next_scanline

        ; The emulator moves the generator on only as a scanline starts, so this leaves it where
        ; it is. Below the picture no cycles are stolen in mid-line, so the reads are eight cycles
        ; apart, and give bits that follow each other.
        lda #RUNNING
        sta SKCTL
        .repeat 3, i
        lda RANDOM
        sta sample+i
        .endrepeat
        lda #0
        sta SKCTL
        jmp (breakpoint)

; WSYNC lets the CPU go on a few cycles before a scanline ends. This returns early in the next.
next_scanline:
        sta WSYNC
        jsr wait
wait:   rts

        .assert * <= scanlines, error, "the code has grown into its arguments"

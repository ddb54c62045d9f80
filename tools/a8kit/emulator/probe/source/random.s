; Random numbers that repeat. What each seed gives is part of a8kit's public interface.

.segment "CODE2"

; Before BASIC reads (FR0),Y: PEEK(RANDOM) gets a seeded byte too. Changes A.
on_random_peek:
        lda FR0+1
        cmp #>RANDOM
        bne @other
        lda FR0
        cmp #<RANDOM
        bne @other
        jsr on_random
        sta stand_in
        lda #<stand_in
        sta FR0
        lda #>stand_in
        sta FR0+1
        ldy #0
@other: rts

; In place of RND's reads of RANDOM: Marsaglia's xorshift with shifts 8, 9 and 23.
; Unlike POKEY's, its numbers don't depend on when they are asked for. Returns A and Y.
on_random:
        ldy #2                  ; x ^= x << 8
@left:  lda seed,y
        eor seed+1,y
        sta seed+1,y
        dey
        bpl @left
        lda seed+3              ; x ^= x >> 9
        lsr
        tay
        lda seed+2
        ror
        pha
        lda seed+1
        ror
        eor seed
        sta seed
        pla
        eor seed+1
        sta seed+1
        tya
        eor seed+2
        sta seed+2
        lda seed+1              ; x ^= x << 23
        lsr
        lda seed
        ror
        tay
        lda #0
        ror
        eor seed+2
        sta seed+2
        tya
        eor seed+3
        sta seed+3
        tay
        rts

; When RND has its result in FR0, which the driver may replace. Changes A.
on_rnd_result:
        lda dictating
        beq @done
        lda #STOP_RND
        jmp stop
@done:  rts

.segment "ONCE"

; atari800 starts POKEY's random generator from the host's clock. In its 9-bit mode the
; generator wraps every 511 steps and shows $00 at only one of them, and it stands still
; while SKCTL is 0. So stopping it at that value puts it in a known state. This runs once,
; before the OS.
start:  sei
        ldx #3
        stx SKCTL
        lda #$80
        sta AUDCTL
@find:  sta WSYNC
        lda RANDOM
        bne @find
        sta SKCTL
        jsr next_frame          ; the end of a frame drops the whole turns that it has made
        sta AUDCTL
@skip:  sta WSYNC               ; each seed holds it for its own number of scanlines
        dec stand_in
        bne @skip
        stx SKCTL
        jsr next_frame
        sta STIMER
        jmp ($FFFC)

; Returns 0 in A.
next_frame:
        sta WSYNC
        lda VCOUNT
        beq next_frame
@top:   sta WSYNC
        lda VCOUNT
        bne @top
        sta WSYNC
        rts

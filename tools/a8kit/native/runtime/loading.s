; Loading executables: BLOAD, BRUN, and RUN of another compiled program.

LOADER  = $0480                 ; where BASIC keeps its stack of operators
LOADER_SIZE = $60
BINARY_CHANNEL = $10

load_binary:
        lda #<do_nothing
        ldx #>do_nothing
        sta RUNAD
        stx RUNAD+1
        lda #OPEN
        ldy #4
        ldx #BINARY_CHANNEL
        jsr on_channel_x
        jsr get_word
        bne @refuse
@segment:
        lda #<do_nothing
        ldx #>do_nothing
        sta INITAD
        stx INITAD+1
        jsr get_word
        beq @segment
        sta first
        stx first+1
        jsr get_word
        sec
        sbc first
        tay
        txa
        sbc first+1
        tax
        iny
        bne :+
        inx
:       tya
        jsr get_block
        tya
        pha
        jsr @init
        pla
        cmp #3                  ; CIO's status for the last byte of a file
        bne @segment
        jsr close
        jmp deselect
@refuse:
        lda #1
        jmp raise
@init:  jmp (INITAD)

run_binary:
        jsr load_binary
        jmp (RUNAD)

do_nothing:
        rts

; Returns Z set if it is $FFFF.
get_word:
        jsr get
        sta second
        jsr get
        tax
        and second
        tay
        lda second
        iny
        rts

; RUN "D:NAME". A compiled program starts with a segment that sets the machine up, which is passed
; over so that the screen stays. The rest replaces this code, so a copy of `loader` loads it.
run_file:
        ldx #SPARE_CHANNEL
        jsr close_x
        lda #OPEN
        ldy #4
        jsr on_spare_channel
        ldy #0
:       sty third
        jsr get
        ldy third
        cpy #6
        bcs :+
        cmp file_start,y
        bne @refuse
:       iny
        cpy file_start+6
        bne :--
        ldx #LOADER_SIZE
:       lda loader,x
        sta LOADER,x
        dex
        bpl :-
        jmp LOADER
@refuse:
        jsr close_spare_channel
        lda #21
        jmp raise

; It has only branches, so that it can be moved. Each segment's header is read, and then the segment.
loader: lda #first
        sta ICBAL+SPARE_CHANNEL
        lda #4
        sta ICBLL+SPARE_CHANNEL
        lda #0
        sta ICBAL+1+SPARE_CHANNEL
        sta ICBLL+1+SPARE_CHANNEL
        ldx #SPARE_CHANNEL
        jsr CIOV
        bmi @failed
        sec
        .repeat 2, n
        lda second+n
        sbc first+n
        sta ICBLL+n+SPARE_CHANNEL
        lda first+n
        sta ICBAL+n+SPARE_CHANNEL
        .endrepeat
        inc ICBLL+SPARE_CHANNEL
        bne :+
        inc ICBLL+1+SPARE_CHANNEL
:       jsr CIOV
        bmi @failed
        lda first+1
        cmp #>RUNAD
        bne loader
        jmp (RUNAD)
@failed:
        jmp (DOSVEC)

; The first segment of every executable. It makes room where BASIC's ROM would be, and moves the
; screen to where the interpreter has it.
set_up: lda OS_KIND
        cmp #$A2
        beq :+
        lda PORTB
        ora #2
        sta PORTB
        lda #1
        sta BASICF
:       ldx #0
        lda #<set_up
        cmp MEMLO
        lda #>set_up
        sbc MEMLO+1
        bcc @no_room
        lda $BFFF
        inc $BFFF
        cmp $BFFF
        sta $BFFF
        bne @has_room
@no_room:
        lda #<@message
        sta ICBAL
        lda #>@message
        sta ICBAL+1
        lda #9
        sta ICCOM
        sta ICBLL+1
        jsr CIOV
@halt:  jmp @halt
@has_room:
    .if TURBO
        lda #$C0
    .else
        lda #$A0
    .endif
        sta RAMTOP
        sta RAMSIZ
        lda #CLOSE
        sta ICCOM
        jsr CIOV
        lda #<@name
        sta ICBAL
        lda #>@name
        sta ICBAL+1
        lda #12
        sta ICAX1
        lda #OPEN
        sta ICCOM
        jsr CIOV
        lda RTCLOK+2            ; ANTIC must let go of the old screen before that is loaded over
:       cmp RTCLOK+2
        beq :-
        rts
@name:  .text "E:"
        .byte EOL
@message:
        .text "NEEDS 48K, NO CARTRIDGE, MEMLO<=8192"
        .byte EOL

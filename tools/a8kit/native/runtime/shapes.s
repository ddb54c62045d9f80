; Turbo-BASIC XL's CIRCLE, PAINT and TEXT, whose places are in `first` and `second`.

; The radii are in `third` and A. A quarter is walked from the right to the top, a step up or a step
; left at a time, whichever keeps x*x*ry*ry + y*y*rx*rx the nearer to what it was.
circle: pha
        ldx third
        bne :+
        inx
:       stx across
        txa
        jsr square_byte
        ldx #UP_CHANGE
        jsr keep_integer
        pla
        jsr square_byte
        ldx #LEFT_CHANGE
        jsr keep_integer
        ldx #2
        lda #0
        sta up
:       sta sums+LEFT_COST,x
        sta sums+UP_COST,x
        sta sums+BALANCE,x
        dex
        bpl :-
        lda across
        sta count
:       ldx #LEFT_COST
        ldy #LEFT_CHANGE
        jsr add_sums
        dec count
        bne :-
@points:
        lda #3
        sta quarters
:       jsr plot_quarter
        dec quarters
        bpl :-
        lda sums+BALANCE+2
        bmi @left
        inc up
        ldx #UP_COST
        ldy #UP_CHANGE
        jsr add_sums
        ldx #BALANCE
        ldy #UP_COST
        jsr subtract_sums
        jmp @points
@left:  lda across
        beq home
        dec across
        ldx #LEFT_COST
        ldy #LEFT_CHANGE
        jsr subtract_sums
        ldx #BALANCE
        ldy #LEFT_COST
        jsr add_sums
        jmp @points

UP_CHANGE = 0
LEFT_CHANGE = 3
UP_COST = 6
LEFT_COST = 9
BALANCE = 12
sums:   .res 15
across: .res 1
up:     .res 1

square_byte:
        jsr from_byte
        jsr copy_to_fr1
        jsr multiply_integers
        jmp from_integer

keep_integer:
        .repeat 3, n
        lda FR0+1+n
        sta sums+n,x
        .endrepeat
        rts

add_sums:
        clc
        .repeat 3, n
        lda sums+n,x
        adc sums+n,y
        sta sums+n,x
        .endrepeat
        rts

subtract_sums:
        sec
        .repeat 3, n
        lda sums+n,x
        sbc sums+n,y
        sta sums+n,x
        .endrepeat
        rts

; What lies off the screen is left out.
plot_quarter:
        lda quarters
        lsr
        lda second
        ldx second+1
        bcs @below
        sec
        sbc up
        bcs @row
        dex
        bcc @row
@below: clc
        adc up
        bcc @row
        inx
@row:   cpx #0
        bne @done
        sta ROWCRS
        lda quarters
        cmp #2
        lda first
        ldx first+1
        bcs @right
        sec
        sbc across
        bcs @column
        dex
        bcc @column
@right: clc
        adc across
        bcc @column
        inx
@column:
        sta COLCRS
        stx COLCRS+1
        jsr check_bitmap
        bcs @by_os
        jsr find_pixel
        bcs @done
        jsr set_pixel
        jmp keep_cursor
@by_os: lda #SCREEN
        sta channel
        lda COLOR
        jsr put_unchecked
        jmp deselect
@done:  rts

find_named_pixel:
        lda second+1
        cmp #1
        bcs :+
        lda second
        ldx first
        ldy first+1
        jmp find_pixel_at
:       rts

; Fills the empty pixels that join the given one, or with colour 0 empties the others. Each *seed*,
; which waits above BASIC's stack, is a pixel from which a stretch of its row is to be filled.
seeds   = $F5
stretch = $F7                   ; its first pixel, and the one after its last
paint_row = $FC
was_fillable = $FD
paint:  jsr find_named_pixel
        bcs @done
        lda second
        sta paint_row
        lda STACK_TOP
        sta seeds
        lda STACK_TOP+1
        sta seeds+1
@fill:  jsr is_fillable
        bne @next
@left:  jsr step_left
        cpy #$FF
        beq :+
        jsr is_fillable
        beq @left
:       jsr step_right
        stx stretch
        sty stretch+1
@right: jsr set_pixel
        jsr step_right
        cpy row_size
        bcs :+
        jsr is_fillable
        beq @right
:       stx stretch+2
        sty stretch+3
        ldx paint_row
        dex
        jsr sow_row
        ldx paint_row
        inx
        inx
        jsr sow_row
@next:  lda seeds
        cmp STACK_TOP
        bne :+
        ldx seeds+1
        cpx STACK_TOP+1
        beq @done
:       sec
        sbc #3
        sta seeds
        bcs :+
        dec seeds+1
:       ldy #2
        lda (seeds),y
        jsr go_to_row
        ldy #0
        lda (seeds),y
        tax
        iny
        lda (seeds),y
        tay
        jmp @fill
@done:  rts

; Returns Z set if it is.
is_fillable:
        lda (row_start),y
        and masks,x
        beq @empty
        lda pattern
        rts
@empty: lda pattern
        bne :+
        lda #1
        rts
:       lda #0
        rts

go_to_row:
        sta paint_row
        ldx #0
        ldy #0
        jmp find_pixel_at

; Adds a seed for each run of fillable pixels in row X that touches the stretch.
sow_row:
        txa
        jsr go_to_row
        bcs @done
        ldx stretch
        ldy stretch+1
        lda #1
@pixel: sta was_fillable
        jsr is_fillable
        bne @on
        lda was_fillable
        beq @on
        jsr push_seed
        lda #0
@on:    jsr step_right
        cpx stretch+2
        bne @pixel
        cpy stretch+3
        bne @pixel
@done:  rts

; Keeps X and Y.
push_seed:
        tya
        pha
        ldy #1
        sta (seeds),y
        dey
        txa
        sta (seeds),y
        ldy #2
        lda paint_row
        sta (seeds),y
        clc
        lda seeds
        adc #3
        sta seeds
        bcc :+
        inc seeds+1
        lda seeds+1
        cmp MEMTOP+1
        bcs error_2
:       pla
        tay
        rts

glyph   = $F5
glyph_bits = $F7
glyph_row = $F8
inversion = $F9
first_pixel = $FC
; Draws the string in squares of eight pixels, with their backgrounds cleared.
draw_text:
        lda length
        bne :+
        dec length+1
        bmi @done
:       dec length
        ldy #0
        sty glyph+1
        sty glyph_row
        lda (text),y
        bpl :+
        dey
:       sty inversion
        jsr screen_code
        asl
        .repeat 2, n
        asl
        rol glyph+1
        .endrepeat
        sta glyph
        lda glyph+1
        adc CHBAS
        sta glyph+1
        jsr find_named_pixel
        bcs @done
        stx first_pixel
        sty first_pixel+1
@row:   ldy glyph_row
        lda (glyph),y
        eor inversion
        sec
        rol
        sta glyph_bits
        ldx first_pixel
        ldy first_pixel+1
@pixel: lda #0
        bcc :+
        lda pattern
:       eor (row_start),y
        and masks,x
        eor (row_start),y
        sta (row_start),y
        jsr step_right
        cpy row_size
        bcs :+
        asl glyph_bits
        bne @pixel
:       clc
        lda row_start
        adc row_size
        sta row_start
        bcc :+
        inc row_start+1
:       inc glyph_row
        lda glyph_row
        cmp #8
        bcs @drawn
        adc second
        cmp screen_rows
        bcc @row
@drawn: lda first
        adc #8 - 1
        sta first
        bcc :+
        inc first+1
:       inc text
        bne draw_text
        inc text+1
        jmp draw_text
@done:  rts

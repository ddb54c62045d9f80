; Drawing. In the bitmap modes it sets the pixels itself, and leaves the OS's cursor as the OS would.
; Whatever is unusual, such as a place off the screen, is left to the OS.

row_start = $E6                 ; the address of the pixel's row
pattern = $E8                   ; the colour in every pixel of a byte
first_mask = $E9                ; the places in `masks` of a byte's first pixel, and past its last
masks_end = $EA
row_size = $EB
screen_rows = $EC
pixel_column = $ED

graphics:
        sta second
        and #$F0
        eor #$1C
        sta first
        jsr screen_name
        lda STACK_TOP
        sta APPMHI
        lda STACK_TOP+1
        sta APPMHI+1
        lda #OPEN
        sta third
        lda #SCREEN
        sta channel
        jsr xio
        jmp deselect

screen_name:
        jsr literal
        .byte 2
        .text "S:"
        rts

close_screen:
        ldx #SCREEN
        jmp close_x

; Finds the pixel at the cursor. Returns the carry set if there is none. Otherwise Y is its byte in
; the row, and X its place in `masks`. In a text mode a pixel is a character.
find_pixel:
        lda ROWCRS
        ldx COLCRS
        ldy COLCRS+1
; The same for row A, and the column in X and Y.
find_pixel_at:
        stx pixel_column
        sty pixel_column+1
        tay
        lda DINDEX
        and #$0F
        tax
        lda mode_rows,x
        sta screen_rows
        cpy screen_rows
        bcs @done
        lda #0
        sta row_start+1
        sty scratch
        tya
        asl
        rol row_start+1
        asl
        rol row_start+1
        adc scratch
        bcc :+
        inc row_start+1
:       ldy mode_row_sizes,x
        sty row_size
        cpy #20
        bcc @ten
        beq @twenty
        asl
        rol row_start+1
@twenty:
        asl
        rol row_start+1
@ten:   asl
        rol row_start+1
        adc SAVMSC
        sta row_start
        lda row_start+1
        adc SAVMSC+1
        sta row_start+1
        ldy mode_shifts,x
        lda last_pixels,y
        sta first_mask
        sec
        rol
        sta masks_end
        lda COLOR
        jsr pattern_for_y
        lda pixel_column
        and first_mask
        clc
        adc first_mask
        tax
        lda pixel_column
        cpy #0
        beq @byte
:       lsr pixel_column+1
        ror
        dey
        bne :-
@byte:  tay
        lda pixel_column+1
        cmp #1
        bcs @done
        cpy row_size
@done:  rts

; Keeps Y.
pattern_for_y:
        cpy #1
        bcc @character
        beq @nibble
        cpy #3
        bcc @pair
        lsr
        lda #0
        bcc @store
        lda #$FF
        bcs @store
@pair:  and #3
        tax
        lda pair_patterns,x
        bcc @store
@nibble:
        and #$0F
        sta pattern
        asl
        asl
        asl
        asl
        ora pattern
@store: sta pattern
        rts
@character:
        jsr screen_code
        sta pattern
        rts

; Keeps Y.
screen_code:
        pha
        rol
        rol
        rol
        rol
        and #3
        tax
        pla
        eor code_changes,x
        rts

code_changes:
        .hex 40 20 60 00
pair_patterns:
        .hex 00 55 AA FF
mode_rows:
        .byte 24, 24, 12, 24, 48, 48, 96, 96, 192, 192, 192, 192, 24, 12, 192, 192
mode_row_sizes:
        .byte 40, 20, 20, 10, 10, 20, 20, 40, 40, 40, 40, 40, 40, 40, 20, 40
; A byte holds two to this power of pixels.
mode_shifts:
        .byte 0, 0, 0, 2, 3, 2, 3, 2, 3, 1, 1, 1, 0, 0, 3, 2
last_pixels:
        .byte 0, 1, 3, 7
masks:  .hex FF F00F C0300C03 8040201008040201

; Returns the carry set unless channel 6 is the OS's screen, in a bitmap mode, and COLOR is a colour.
check_bitmap:
    .if PACED
        jmp @refuse
    .endif
        ldx #SCREEN
        jsr is_screen
        bne @refuse
        lda COLOR
        cmp #CLEAR_SCREEN
        beq @refuse
        cmp #EOL
        beq @refuse
        ldx DINDEX
        cpx #16
        bcs @refuse
        lda SWPFLG
        bne @refuse
        lda mode_shifts,x
        beq @refuse
        clc
        rts
@refuse:
        sec
        rts

; The last column is left to the OS, whose cursor wraps there.
find_inner_pixel:
        jsr check_bitmap
        bcs @done
        jsr find_pixel
        bcs @done
        inx
        cpx masks_end
        dex
        bcc @done
        iny
        cpy row_size
        dey
@done:  rts

plot:   jsr find_inner_pixel
        bcc :+
        lda #SCREEN
        sta channel
        lda COLOR
        jsr put
        jmp deselect
:       jsr set_pixel
        lda COLOR
        sta ATACHR
        jsr keep_cursor
advance_cursor:
        inc COLCRS
        bne :+
        inc COLCRS+1
:       rts

keep_cursor:
        .repeat 3, n
        lda ROWCRS+n
        sta OLDROW+n
        .endrepeat
        rts

set_pixel:
        lda (row_start),y
        eor pattern
        and masks,x
        eor (row_start),y
        sta (row_start),y
        rts

locate: jsr find_inner_pixel
        bcs locate_character
        lda masks,x
        sta scratch
        and (row_start),y
:       lsr scratch
        bcs :+
        lsr
        bpl :-
:       sta ATACHR
        jmp advance_cursor

long_side = $F5
short_side = $F7
line_error = $F9
steps_left = $FC
row_step = $FE
column_step = $EF

; The line's long side takes a step for each pixel. The short side starts half way to its first.
draw_to:
        lda COLOR
        sta ATACHR
        jsr check_bitmap
        bcs draw_by_os
        jsr find_pixel
        bcs draw_by_os
        lda OLDROW
        ldx OLDCOL
        ldy OLDCOL+1
        jsr find_pixel_at
        bcs draw_by_os
        stx pixel_column
        sty pixel_column+1
        lda #12
        sta ICAX1+SCREEN
        lda #0
        sta ICAX2+SCREEN
        sta row_step+1
        sta short_side+1
        ldx row_size
        sec
        lda ROWCRS
        sbc OLDROW
        bcs :+
        eor #$FF
        adc #1
        pha
        txa
        eor #$FF
        tax
        inx
        dec row_step+1
        pla
:       stx row_step
        sta short_side
        sec
        lda COLCRS
        sbc OLDCOL
        tax
        lda COLCRS+1
        sbc OLDCOL+1
        sta column_step         ; negative for a line that goes left
        bcs :+
        txa
        eor #$FF
        tax
        lda column_step
        eor #$FF
        inx
        bne :+
        adc #1
:       stx long_side
        sta long_side+1
        cpx short_side
        sbc #0
        bcc @steep
        jsr begin_line
        beq keep_cursor
@across:
        jsr step_across
        sec
        lda line_error
        sbc short_side
        sta line_error
        bcs @set
        dec line_error+1
        bpl @set
        adc long_side
        sta line_error
        lda line_error+1
        adc long_side+1
        sta line_error+1
        jsr step_down
@set:   lda (row_start),y
        eor pattern
        and masks,x
        eor (row_start),y
        sta (row_start),y
        dec steps_left
        bne @across
        dec steps_left+1
        bpl @across
        jmp keep_cursor
@steep: lda short_side
        sta long_side
        stx short_side
        jsr begin_line
@down:  clc
        lda row_start
        adc row_step
        sta row_start
        lda row_start+1
        adc row_step+1
        sta row_start+1
        sec
        lda line_error
        sbc short_side
        bcs :+
        adc long_side
        jsr step_across
:       sta line_error
        lda (row_start),y
        eor pattern
        and masks,x
        eor (row_start),y
        sta (row_start),y
        dec steps_left
        bne @down
        jmp keep_cursor

; Returns the first pixel in X and Y, and Z set for a line of no length.
begin_line:
        lda long_side
        ldx long_side+1
        sec
        sbc #1
        bcs :+
        dex
:       stx steps_left+1
        stx line_error+1
        lsr line_error+1
        ror
        sta line_error
        ldx pixel_column
        ldy pixel_column+1
        lda long_side
        sta steps_left
        ora long_side+1
        rts

step_down:
        clc
        lda row_start
        adc row_step
        sta row_start
        lda row_start+1
        adc row_step+1
        sta row_start+1
        rts

; These keep A.
step_across:
        bit column_step
        bmi step_left
step_right:
        inx
        cpx masks_end
        bcc :+
        ldx first_mask
        iny
:       rts

step_left:
        cpx first_mask
        bne :+
        ldx masks_end
        dey
:       dex
        rts

fill_to:
        lda COLOR
        sta ATACHR
        ldy #18
        jmp command_screen
draw_by_os:
        ldy #17
command_screen:
        lda #12
        sta ICAX1+SCREEN
        lda #0
        sta ICAX2+SCREEN
        lda #SCREEN
        sta channel
        tya
        jsr command
        jmp deselect

; X=USR(ADR(routine), sprite's memory, row, ADR(shape), height) blanks a double-line sprite, and
; draws the shape at that row. It runs at any address. To assemble it:
;
;     cl65 -t none draw_sprite.s -o draw_sprite.bin

memory = $CB
shape  = $CD

        pla                     ; the number of arguments
        pla
        sta memory+1
        pla
        sta memory
        lda #0
        ldy #127
blank:  sta (memory),y
        dey
        bpl blank
        pla                     ; the row fits in its low byte, and in the sprite's half page
        pla
        ora memory
        sta memory
        pla
        sta shape+1
        pla
        sta shape
        pla
        pla
        tay
next:   dey
        bmi done
        lda (shape),y
        sta (memory),y
        clv
        bvc next
done:   rts

; Strings. An expression leaves its string's address in `text`, and its size in `length`.

; The string is the one that follows the JSR, after a byte for its length.
literal:
        tsx
; The same, for the JSR whose return address is above X on the CPU's stack.
literal_of_caller:
        clc
        lda $101,x
        adc #1
        sta text
        lda $102,x
        adc #0
        sta text+1
        ldy #0
        sty length+1
        lda (text),y
        sta length
        adc text
        sta $101,x
        tya
        adc text+1
        sta $102,x
        inc text
        bne :+
        inc text+1
:       rts

character:
        sta one_character
        ldx #1
; The string is X characters, which may be none.
short_text:
        stx length
        lda #0
        sta length+1
        lda #<one_character
        sta text
        lda #>one_character
        sta text+1
        rts

one_character:
        .res 1

; The string is the variable whose entry is at A and X.
string: jsr open_entry
; One that has no DIM has no characters, so any part of it is error 5.
any_string:
        sta entry
        stx entry+1
        jsr string_address
        sta text
        stx text+1
        iny
        lda (entry),y
        sta length
        iny
        lda (entry),y
        sta length+1
        rts

; Keeps A and X.
open_entry:
        sta entry
        stx entry+1
        ldy #0
        lda (entry),y
        lsr
        bcc error_9
        lda entry
        rts

; Returns it with 3 in Y. A program that moves its strings needs their addresses to count from STARP.
string_address:
        ldy #2
        lda (entry),y
    .if MOVES_STRINGS
        clc
        adc STARP
    .endif
        pha
        iny
        lda (entry),y
    .if MOVES_STRINGS
        adc STARP+1
    .endif
        tax
        pla
        rts

; The string is the variable from index1 to its end.
string_from:
        jsr any_string
        jmp drop_start

; The string is the variable from index1 to index2.
string_part:
        jsr any_string
        lda length
        cmp index2
        lda length+1
        sbc index2+1
        bcc error_5
        lda index2
        sta length
        lda index2+1
        sta length+1
drop_start:
        jsr skip_to_start
        sec
        lda length
        sbc index1
        sta length
        tax
        lda length+1
        sbc index1+1
        sta length+1
        bcc error_5
        ora length
        beq error_5
        clc
        lda text
        adc index1
        sta text
        lda text+1
        adc index1+1
        sta text+1
        rts

; index1 becomes the number of characters before it.
skip_to_start:
        lda index1
        bne :+
        dec index1+1
:       dec index1
        rts

; Assigns the character in Y to the place in index1.
assign_character:
        sty one_character
        pha
        txa
        pha
        ldx #1
        jsr short_text
        lda index1
        sta index2
        lda index1+1
        sta index2+1
        pla
        tax
        pla
        jmp assign_part

; These make the character in Y all of the variable at A and X, or its last, at the place in index1.
assign_only_character:
        sty one_character
        jsr open_entry
        lda #1
        sta index1
        lda #0
        sta index1+1
        jmp end_with_character

assign_last_character:
        sty one_character
        sta entry
        stx entry+1
end_with_character:
        ldy #6
        lda (entry),y
        cmp index1
        iny
        lda (entry),y
        sbc index1+1
        bcc error_5
        jsr string_address
        clc
        adc index1
        sta pointer
        txa
        adc index1+1
        sta pointer+1
        iny
        lda index1
        sta (entry),y
        iny
        lda index1+1
        sta (entry),y
        dec pointer+1           ; places count from 1
        ldy #$FF
        lda one_character
        sta (pointer),y
        rts

; These assign the string to the variable at A and X: to all of it, from index1, or to index2 too.
assign_string:
        jsr open_entry
        lda #0
        sta index1
        sta index1+1
        jsr end_at_size
        jsr copy_text
        jmp set_length

assign_from:
        sta entry
        stx entry+1
        ldy length
        dey
        tya
        ora length+1
        bne :+
        lda (text),y
        sta one_character
        jmp end_with_character
:       jsr end_at_size
        jsr check_start
        jsr copy_text
set_length:
        ldy #4
        lda index2
        sta (entry),y
        iny
        lda index2+1
        sta (entry),y
        rts

assign_part:
        sta entry
        stx entry+1
        ldy #6
        lda (entry),y
        cmp index2
        iny
        lda (entry),y
        sbc index2+1
        bcc error_5
        jsr check_start
        jsr copy_text
        ldy #4
        lda (entry),y
        cmp index2
        iny
        lda (entry),y
        sbc index2+1
        bcc set_length
        rts

end_at_size:
        ldy #6
        lda (entry),y
        sta index2
        iny
        lda (entry),y
        sta index2+1
        rts

check_start:
        jsr skip_to_start
        lda index1
        cmp index2
        lda index1+1
        sbc index2+1
        bcs error_5
        rts

; Copies as much as fits between index1 and index2, which is then the end of what was copied.
copy_text:
        jsr string_address
        clc
        adc index1
        sta other_text
        txa
        adc index1+1
        sta other_text+1
        sec
        lda index2
        sbc index1
        tay
        lda index2+1
        sbc index1+1
        tax
        cpy length
        sbc length+1
        bcs :+
        sty length
        stx length+1
:       clc
        lda index1
        adc length
        sta index2
        lda index1+1
        adc length+1
        sta index2+1
; Copies from `text` to `other_text`, from the first byte up. Programs fill strings that way.
copy_up:
        ldy #0
        ldx length+1
        beq @rest
@page:  .repeat 2, n
        lda (text),y
        sta (other_text),y
        iny
        .endrepeat
        bne @page
        inc text+1
        inc other_text+1
        dex
        bne @page
@rest:  ldx length
        beq @done
:       lda (text),y
        sta (other_text),y
        iny
        dex
        bne :-
@done:  rts

; MOVE and -MOVE, from `first` to `second`, of as many bytes as A and X say.
move_up:
        jsr prepare_move
        jmp copy_up

move_down:
        jsr prepare_move
        clc
        txa
        adc text+1
        sta text+1
        clc
        txa
        adc other_text+1
        sta other_text+1
        ldy length
        beq @page
:       dey
        lda (text),y
        sta (other_text),y
        tya
        bne :-
@page:  dec text+1
        dec other_text+1
        dex
        cpx #$FF
        bne :-
        rts

prepare_move:
        sta length
        stx length+1
        .repeat 2, n
        lda first+n
        sta text+n
        lda second+n
        sta other_text+n
        .endrepeat
        rts

; The stack of words holds what one expression needs later.
push_text:
        lda text
        ldx text+1
        jsr push_word
        lda length
        ldx length+1
push_word:
        ldy word_count
        sta words,y
        txa
        sta words+1,y
        iny
        iny
        sty word_count
        rts

pull_other_text:
        ldy word_count
        ldx #3
:       dey
        lda words,y
        sta other_text,x
        dex
        bpl :-
        sty word_count
        rts

words:  .res 128

keep_text:
        .repeat 4, n
        lda text+n
        sta other_text+n
        .endrepeat
        rts

; Returns Z set if the variable at A and X is just the character in Y.
is_character:
        sty one_character
        jsr open_entry
        ldy #4
        lda (entry),y
        eor #1
        iny
        ora (entry),y
        bne :+
        jsr string_address
        sta text
        stx text+1
        ldy #0
        lda (text),y
        cmp one_character
:       rts

; These return the flags as CMP would, for the string that was pushed or kept against the present one.
compare_texts:
        jsr pull_other_text
compare_with_kept:
        ldy #0
        ldx #0
@next:  cpy length
        bne :+
        cpx length+1
        beq @ended
:       cpy other_length
        bne :+
        cpx other_length+1
        beq @ended
:       lda (other_text),y
        cmp (text),y
        bne @done
        iny
        bne @next
        inc text+1
        inc other_text+1
        inx
        bne @next
@ended: lda other_length+1
        cmp length+1
        bne @done
        lda other_length
        cmp length
@done:  rts

length_of_text:
        lda length
        ldx length+1
        rts

address_of_text:
        lda text
        ldx text+1
        rts

first_character:
        ldy #0
        lda (text),y
        rts

; INSTR and UINSTR. Both strings have been pushed, and A and X say how much of the first to skip.
find_any_case:
        ldy #$5F
        jmp find_with_mask
find:   ldy #$FF
find_with_mask:
        sty sign
        sta index1
        stx index1+1
        jsr pull_other_text
        ldx #3
:       lda other_text,x
        sta whole,x             ; the string that is looked for
        dex
        bpl :-
        jsr pull_other_text
        lda whole+2
        ora whole+3
        beq @none
@try:   clc
        lda index1
        adc whole+2
        tay
        lda index1+1
        adc whole+3
        bcs @none
        cmp other_length+1
        bne :+
        cpy other_length
        beq @fits
:       bcs @none
@fits:  clc
        lda other_text
        adc index1
        sta pointer
        lda other_text+1
        adc index1+1
        sta pointer+1
        lda whole
        sta text
        lda whole+1
        sta text+1
        inc index1
        bne :+
        inc index1+1
:       ldy #0
        ldx #0
@same:  lda (pointer),y
        eor (text),y
        and sign
        bne @try
        iny
        bne :+
        inc pointer+1
        inc text+1
        inx
:       cpy whole+2
        bne @same
        cpx whole+3
        bne @same
        lda index1
        ldx index1+1
        rts
@none:  lda #0
        tax
        rts

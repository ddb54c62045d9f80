; DIM, CLR and the elements of arrays.
;
; An array whose size is fixed has its own place, and lies in *planes*: the first bytes of all its
; elements, then the second bytes, and so on. It has six planes, or up to three if it holds only
; integers. The word before it is the distance between them. Any other array is among the strings,
; with six bytes to an element, and has 0 planes.

; These take the variable's entry in A and X, and its sizes in index1 and index2.
dim_string:
        jsr open_new_entry
        lda index1
        ldx index1+1
        bmi error_9
        bne :+
        tay
        beq error_9
:       jsr allocate
    .if MOVES_STRINGS
        sec
        sbc STARP
        pha
        txa
        sbc STARP+1
        tax
        pla
    .endif
        ldy index1
        sty index2
        ldy index1+1
        sty index2+1
        ldy #0
        sty index1
        sty index1+1
; Fills the entry in with the address in A and X, and with index1 and index2.
finish_entry:
        ldy #2
        sta (entry),y
        iny
        txa
        sta (entry),y
:       iny
        lda index1-4,y
        sta (entry),y
        cpy #7
        bne :-
        ldy #0
        lda (entry),y
        ora #DIMMED
        sta (entry),y
        rts

dim_array:
        jsr open_new_entry
        jsr count_from_0
        lda index1
        ldx index1+1
        jsr from_word
        jsr copy_to_fr1
        lda index2
        ldx index2+1
        jsr from_word
        jsr multiply_integers
        bcs error_9
        cpy #0
        bne error_9
        cpx #>$8000 // 6 + $100
        bcs error_9
        jsr times_six
        cpx #$80
        bcs error_9
        jsr allocate
        jmp finish_entry

; A and X point at the words for the cells below: the last two are the array's rows and columns.
dim_planes:
        sta pointer
        stx pointer+1
        ldy #11
:       lda (pointer),y
        ldx @cells,y
        sta 0,x
        dey
        bpl :-
        lda entry
        ldx entry+1
        jsr open_new_entry
        ldy #1
:       lda first,y
        sta pointer,y
        lda third,y
        sta (first),y
        dey
        bpl :-
        clc
        lda first
        adc #2
        sta pointer
        bcc :+
        inc pointer+1
:       ldx pointer+1
        jsr finish_entry
        lda second
        ldx second+1
        jmp clear_memory
; Its entry, the word before it, its size, and the distance between its planes.
@cells: .byte entry, entry+1, first, first+1, second, second+1, third, third+1
        .byte index1, index1+1, index2, index2+1

open_new_entry:
        sta entry
        stx entry+1
        ldy #0
        lda (entry),y
        lsr
        bcs error_9
        rts

count_from_0:
        ldx #2
@next:  lda index1+1,x
        bmi error_9
        inc index1,x
        bne :+
        inc index1+1,x
        bmi error_9
:       dex
        dex
        beq @next
        rts

times_six:
        stx scratch
        asl
        rol scratch
        sta count
        ldx scratch
        asl
        rol scratch
        adc count
        tay
        txa
        adc scratch
        tax
        tya
        rts

; Takes as many bytes as A and X say from under BASIC's stack, and returns them cleared.
allocate:
        sta whole
        stx whole+1
        clc
        adc STACK_TOP
        sta other_text
        txa
        adc STACK_TOP+1
        sta other_text+1
        bcs error_2
        lda MEMTOP
        cmp other_text
        lda MEMTOP+1
        sbc other_text+1
        bcc error_2
        lda other_text
        sta APPMHI
        lda other_text+1
        sta APPMHI+1
        ldy #0
@move:  lda STACK_TOP
        cmp RUNSTK
        bne :+
        lda STACK_TOP+1
        cmp RUNSTK+1
        beq @moved
:       ldx #STACK_TOP
        jsr step_back
        ldx #other_text
        jsr step_back
        lda (STACK_TOP),y
        sta (other_text),y
        jmp @move
@moved: ldx #1
:       lda RUNSTK,x
        sta pointer,x
        pha
        lda other_text,x
        sta RUNSTK,x
        lda APPMHI,x
        sta STACK_TOP,x
        dex
        bpl :-
        lda whole
        ldx whole+1
        jsr clear_memory
        pla
        tay
        pla
        tax
        tya
        rts

step_back:
        lda 0,x
        bne :+
        dec 1,x
:       dec 0,x
        rts

; Clears as many bytes at `pointer` as A and X say.
clear_memory:
        sta count
        lda #0
        tay
        cpx #0
        beq @rest
:       sta (pointer),y
        iny
        bne :-
        inc pointer+1
        dex
        bne :-
@rest:  ldy count
        beq @done
:       dey
        sta (pointer),y
        bne :-
@done:  rts

clear_variables:
        lda #<values
        sta entry
        lda #>values
        sta entry+1
@next:  lda entry
        cmp #<values_end
        lda entry+1
        sbc #>values_end
        bcs @cleared
        ldy #0
        lda (entry),y
        and #$FF - DIMMED
        sta (entry),y
        ldy #7
        lda #0
:       sta (entry),y
        dey
        cpy #1
        bne :-
        lda entry
        adc #8 - 1
        sta entry
        bcc @next
        inc entry+1
        bne @next
@cleared:
        lda #<hidden
        sta pointer
        lda #>hidden
        sta pointer+1
        lda hidden_size
        ldx hidden_size+1
        jsr clear_memory
        ldx #1
:       lda STARP,x
        sta RUNSTK,x
        sta STACK_TOP,x
        sta APPMHI,x
        dex
        bpl :-
restore_all:
        lda #0
        sta first
        sta first+1
        lda #<data_start
        ldx #>data_start
; The next item follows A and X, and `first` is the line that RESTORE named.
restore_at:
        sta data_pointer
        stx data_pointer+1
        lda first
        sta DATALN
        lda first+1
        sta DATALN+1
        lda #0
        sta DATAD
        rts

; These take the array's entry in A and X, and the subscripts in index1 and index2.
load_item:
        jsr no_second_subscript
load_element:
        jsr find_element
        beq load_pointed
        lda #0
        sta FR0
        sta FR0+2
        sta FR0+3
        tay
@plane: lda (pointer),y
        sta FR0,x
        jsr next_plane
        bne @plane
        rts

store_item:
        jsr no_second_subscript
store_element:
        jsr find_element
        beq store_pointed
        ldy #0
@plane: lda FR0,x
        sta (pointer),y
        jsr next_plane
        bne @plane
        rts

no_second_subscript:
        ldy #0
        sty index2
        sty index2+1
        rts

next_plane:
        clc
        lda pointer
        adc factor
        sta pointer
        lda pointer+1
        adc factor+1
        sta pointer+1
        inx
        dec count
        rts

; Points `pointer` at it, and keeps FR0. Returns Z set if there are no planes. Otherwise their number
; is in `count`, their distance in `factor`, and the first one's place in a number in X.
find_element:
        jsr open_entry
        ldy #4
        lda index1
        cmp (entry),y
        iny
        lda index1+1
        sbc (entry),y
        bcs error_9
        iny
        lda (entry),y
        sta factor
        iny
        lda (entry),y
        sta factor+1
        lda index2
        cmp factor
        lda index2+1
        sbc factor+1
        bcs error_9
@bit:   lsr factor+1
        ror factor
        bcc :+
        clc
        lda index2
        adc index1
        sta index2
        lda index2+1
        adc index1+1
        sta index2+1
:       asl index1
        rol index1+1
        lda factor
        ora factor+1
        bne @bit
        ldy #1
        lda (entry),y
        beq @cells
        sta count
        iny
        sec
        lda (entry),y
        sbc #2
        sta pointer
        iny
        lda (entry),y
        sbc #0
        sta pointer+1
        ldy #0
        lda (pointer),y
        sta factor
        iny
        lda (pointer),y
        sta factor+1
        lda index2
        ldx index2+1
        jsr point_into_array
        ldx #1
        lda count
        cmp #6
        bne :+
        dex
:       lda count
        rts
@cells: lda index2
        ldx index2+1
        jsr times_six
        jsr point_into_array
        lda #0
        rts

point_into_array:
        ldy #2
        clc
        adc (entry),y
        sta pointer
        iny
        txa
        adc (entry),y
        sta pointer+1
        rts

free_memory:
        sec
        lda MEMTOP
        sbc STACK_TOP
        tay
        lda MEMTOP+1
        sbc STACK_TOP+1
        tax
        tya
        rts

; Returns the byte at A and X.
peek:   sta FR0
        stx FR0+1
peek_at_fr0:
        ldy #0
        lda (FR0),y
        rts

dpeek:  sta whole
        stx whole+1
        jsr peek
        pha
        ldy #1
        lda (whole),y
        tax
        pla
        rts

; The address and then Y arguments have been pushed. Returns a word.
usr:    jsr call_machine_code
        cld
        lda FR0
        ldx FR0+1
        rts

call_machine_code:
        sty scratch
        ldx word_count
@argument:
        dex
        dex
        dey
        bmi @call
        lda words,x
        pha
        lda words+1,x
        pha
        jmp @argument
@call:  stx word_count
        lda words,x
        sta FR0
        lda words+1,x
        sta FR0+1
        lda scratch
        pha
        jmp (FR0)

; The machine code that compiled programs call with USR. `make 6502` writes machine_code.py from it.
;
; Each routine lives in a string constant, so it may not hold its own address. Nor may it hold a
; quote ($22) or a line end ($9B), or the program's listing could not be entered again.

BRKKEY  = $11           ; 0 once BREAK is pressed
RTCLOK  = $12
ICAX1Z  = $2A
RUNSTK  = $8E           ; The end of BASIC's strings and arrays
RESULT  = $D4           ; What USR returns
ARGS    = $D6           ; The rest of the floating-point registers are free during USR
CH      = $02FC
ICCOM   = $0342
ICSTA   = $0343
ICBAL   = $0344
ICPTL   = $0346
ICBLL   = $0348
KEYGET  = $E424         ; The address of the keyboard handler's GET, less one
CIOV    = $E456

; Pulls the arguments into words at ARGS, the last one first in memory.
.macro  pull_arguments count
        .local next
        pla
        ldx #2*count-1
next:   pla
        sta ARGS,x
        dex
        bpl next
.endmacro

.macro  increment word
        .local done
        inc word
        bne done
        inc word+1
done:
.endmacro

.macro  decrement word
        .local low
        lda word
        bne low
        dec word+1
low:    dec word
.endmacro

.macro  branch_if_zero word, target
        lda word
        ora word+1
        beq target
.endmacro

.macro  branch_always target
        clc
        bcc target
.endmacro

.macro  add_word word, amount
        clc
        lda word
        adc amount
        sta word
        lda word+1
        adc amount+1
        sta word+1
.endmacro

.macro  bitwise operation
        pla
        pla
        sta RESULT+1
        pla
        sta RESULT
        pla
        operation RESULT+1
        sta RESULT+1
        pla
        operation RESULT
        sta RESULT
        rts
.endmacro

.ifdef BITAND
        bitwise and
.endif

.ifdef BITOR
        bitwise ora
.endif

.ifdef BITXOR
        bitwise eor
.endif

.ifdef WORDPOKE         ; address, value
        pull_arguments 2
        ldy #0
        lda ARGS
        sta (ARGS+2),y
        iny
        lda ARGS+1
        sta (ARGS+2),y
        rts
.endif

.ifdef COPYUP           ; from, to, count. The first byte goes first, so an overlap fills.
from    = ARGS+4
to      = ARGS+2
count   = ARGS
        pull_arguments 3
        ldy #0
        ldx count+1
        beq rest
page:   lda (from),y
        sta (to),y
        iny
        bne page
        inc from+1
        inc to+1
        dex
        bne page
rest:   cpy count
        beq done
        lda (from),y
        sta (to),y
        iny
        bne rest
done:   rts
.endif

.ifdef COPYDOWN         ; from, to, count. The last byte goes first.
from    = ARGS+4
to      = ARGS+2
count   = ARGS
        pull_arguments 3
        clc
        lda from+1
        adc count+1
        sta from+1
        clc
        lda to+1
        adc count+1
        sta to+1
        ldy count
next:   tya
        bne copy
        lda count+1
        beq done
        dec count+1
        dec from+1
        dec to+1
copy:   dey
        lda (from),y
        sta (to),y
        branch_always next
done:   rts
.endif

.ifdef ZEROFROM         ; address. Clears from there to the end of what has been DIMmed.
        pull_arguments 1
        ldy ARGS
        lda #0
        sta ARGS
next:   cpy RUNSTK
        bne clear
        ldx ARGS+1
        cpx RUNSTK+1
        beq done
clear:  sta (ARGS),y
        iny
        bne next
        inc ARGS+1
        bne next
done:   rts
.endif

.ifdef WAITFRAMES       ; count. As in Turbo-BASIC XL, it first waits out the current frame.
        pull_arguments 1
frame:  lda RTCLOK+2
wait:   ldy BRKKEY
        beq done
        cmp RTCLOK+2
        beq wait
        branch_if_zero ARGS, done
        decrement ARGS
        branch_always frame
done:   rts
.endif

; After an error, the channel's next PUT meets that error. Any call of CIO would lose the count of
; bytes that were moved, which programs read at the end of a file.
.ifdef BLOCKIO          ; its own address, command, channel, address, count. Returns CIO's status.
start:  pull_arguments 5
        lda ARGS+4
        asl
        asl
        asl
        asl
        tax
        lda ARGS+6
        sta ICCOM,x
        lda ARGS+2
        sta ICBAL,x
        lda ARGS+3
        sta ICBAL+1,x
        lda ARGS
        sta ICBLL,x
        lda ARGS+1
        sta ICBLL+1,x
        lda ARGS+8              ; A handler may use these registers.
        pha
        lda ARGS+9
        pha
        jsr CIOV
        pla
        sta ARGS+9
        pla
        sta ARGS+8
        lda #0
        sta RESULT+1
        sty RESULT
        tya
        bpl done
        lda ICPTL,x
        sta ICBAL,x
        lda ICPTL+1,x
        sta ICBAL+1,x
        clc
        lda ARGS+8
        adc #<(fail - start - 1)
        sta ICPTL,x
        lda ARGS+9
        adc #0
        sta ICPTL+1,x
done:   rts
fail:   lda ICBAL,x
        sta ICPTL,x
        lda ICBAL+1,x
        sta ICPTL+1,x
        ldy ICSTA,x
        rts
.endif

.ifdef READKEY          ; Waits for a key and returns its character, without using a channel.
        pla
        lda #$4C        ; JMP
        sta ARGS
        clc
        lda KEYGET
        adc #1
        sta ARGS+1
        lda KEYGET+1
        adc #0
        sta ARGS+2
        lda #4          ; The handler returns only line ends if the last channel used had bit 0 set.
        sta ICAX1Z
        jsr ARGS
        sta RESULT
        lda #0
        sta RESULT+1
        rts
.endif

.ifdef HASKEY           ; Returns whether READKEY would return at once.
; Keys such as CAPS give no character. They are compared with a bit flipped, since one is $9B.
.macro  ignore k1, k2, k3, k4, k5, k6, k7, k8
        .ifnblank k1
        cmp #k1^$40
        beq done
        ignore k2, k3, k4, k5, k6, k7, k8
        .endif
.endmacro
        pla
        lda #0
        sta RESULT
        sta RESULT+1
        lda CH
        cmp #$C0
        bcs done
        eor #$40
        ignore $27, $67, $A7, $3C, $7C, $BC, $A6
        ignore $98, $9A, $9B, $9D, $B0, $B2, $B3, $B5
        lda #1
        sta RESULT
done:   rts
.endif

.ifdef TOHEX            ; address, value. Writes four digits, and returns where HEX$ starts: 1 or 3.
        pull_arguments 2
        ldx #1
        lda ARGS+1
        bne long
        ldx #3
long:   stx RESULT
        ldy #0
        sty RESULT+1
digit:  lda #0
        ldx #4
shift:  asl ARGS
        rol ARGS+1
        rol
        dex
        bne shift
        cmp #10
        bcc decimal
        adc #'A'-'0'-10-1
decimal:
        adc #'0'
        sta (ARGS+2),y
        iny
        cpy #4
        bne digit
        rts
.endif

.ifdef FROMHEX          ; address, length. Reads as far as there are digits.
        pull_arguments 2
        ldy #0
        sty RESULT
        sty RESULT+1
next:   lda ARGS+1
        bne read
        cpy ARGS
        beq done
read:   lda (ARGS+2),y
        sec
        sbc #'0'
        cmp #10
        bcc digit
        sbc #'A'-'0'
        cmp #6
        bcs done
        adc #10
digit:  ldx #4
shift:  asl RESULT
        rol RESULT+1
        dex
        bne shift
        ora RESULT
        sta RESULT
        iny
        bne next
done:   rts
.endif

.ifdef FINDTEXT         ; mask, text, its length, wanted, its length, how many characters to skip
mask    = ARGS+10
text    = ARGS+8
length  = ARGS+6
wanted  = ARGS+4
size    = ARGS+2
skipped = ARGS
here    = ARGS+12
there   = ARGS+14
left    = ARGS+16
        pull_arguments 6
        ldy #0
        sty RESULT
        sty RESULT+1
        branch_if_zero size, done
try:    ldx #1
copy:   lda text,x
        sta here,x
        lda wanted,x
        sta there,x
        lda size,x
        sta left,x
        dex
        bpl copy
        add_word here, skipped
        lda skipped     ; Is skipped + size beyond the length?
        clc
        adc size
        tax
        lda skipped+1
        adc size+1
        bcs done
        cmp length+1
        bne decided
        cpx length
        beq compare
decided:
        bcs done
compare:
        increment skipped
next:   lda (here),y
        eor (there),y
        and mask
        bne try
        increment here
        increment there
        decrement left
        lda left
        ora left+1
        bne next
        lda skipped
        sta RESULT
        lda skipped+1
        sta RESULT+1
done:   rts
.endif

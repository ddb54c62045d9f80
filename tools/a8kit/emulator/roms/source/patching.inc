; How a patch is written down. The output is a header, and then the segments of an executable.
;
; The Makefile defines ROM, the column of this ROM in its table of places, and VARIANT.

REPAIRED = 0                    ; for the Altirra dialect: only what would crash is mended
FAST     = 1                    ; Atari's results
PACED    = 2                    ; and Atari's pace

; Defines a name by the value in this ROM's column.
.macro place name, first, second, third, fourth, fifth, sixth
        pick ROM, name, first, second, third, fourth, fifth, sixth
.endmacro
.macro pick column, name, first, second, third, fourth, fifth, sixth
    .if column = 0
        name = first
    .else
        pick column - 1, name, second, third, fourth, fifth, sixth
    .endif
.endmacro

.macro begin_patches checksum
        .dword checksum
        .byte VARIANT
        .word patches_end - patches
patches:
        .word $FFFF
        segment_count .set 0
.endmacro

.macro end_patches
        end_segment
        .reloc
patches_end:
.endmacro

.macro begin_segment address, limit
        segment_count .set segment_count + 1
        segment_limit .set limit
        .word address, .ident(.sprintf("last_%d", segment_count))
        .org address
.endmacro

.macro end_segment
    .if segment_count > 0
        .ident(.sprintf("last_%d", segment_count)) = * - 1
        .ident(.sprintf("free_%d", segment_limit)) .set *
        .assert * <= segment_limit, error, .sprintf("%d bytes too long", * - segment_limit)
    .endif
.endmacro

; The code that follows goes at `address`, and may take `size` bytes.
.macro patch address, size
        end_segment
        begin_segment address, address + size
.endmacro

; Puts one instruction in place of another of the same length.
.macro replace address, instruction
        patch address, 3
        instruction
.endmacro

; The code that follows goes in the next free part of a room, which is a stretch of the ROM that
; is no longer used. The places NAME and NAME_END bound it.
.macro room name
        end_segment
        room_end .set .ident(.concat(.string(name), "_END"))
        room_start .set name
    .if .defined(.ident(.sprintf("free_%d", room_end)))
        room_start .set .ident(.sprintf("free_%d", room_end))
    .endif
        begin_segment room_start, room_end
.endmacro

; At the original pace, waits for about this many cycles. Changes A and the flags.
.macro spend cycles
    .if VARIANT = PACED
        lda #(cycles) / CYCLES_PER_WAIT
        jsr wait
    .endif
.endmacro

; The math pack's ways to and from memory. They change A, X and Y, and keep the carry.
.macro with_address address, routine
        ldx #<(address)
        ldy #>(address)
        jsr routine
.endmacro
.macro load_fr0 address
        with_address address, FLD0R
.endmacro
.macro load_fr1 address
        with_address address, FLD1R
.endmacro
.macro store_fr0 address
        with_address address, FST0R
.endmacro

; The steps of a formula. Each combines FR0 with the number at an address, and returns as FADD does.
.macro plus address
        with_address address, add_number
.endmacro
.macro times address
        with_address address, multiply_by_number
.endmacro
.macro over address
        with_address address, divide_by_number
.endmacro

; The routines behind those. Each ROM has its own, since the other may be the user's.
.macro formula_routines
add_number:
        jsr FLD1R
        jmp FADD
divide_by_number:
        jsr FLD1R
        jmp FDIV
keep_argument:
        ldx #<ARGUMENT
        ldy #>ARGUMENT
        jmp FST0R
; Keeps FR0 as the ARGUMENT, and squares it.
square: jsr keep_argument
times_argument:
        ldx #<ARGUMENT
        ldy #>ARGUMENT
multiply_by_number:
        jsr FLD1R
        jmp FMUL
.endmacro

; A floating point constant: its exponent, its first pair of digits, and the other four.
.macro number exponent, first, rest
        .byte exponent, first
        .dbyt rest >> 16, rest & $FFFF
.endmacro

; CIO's errors.

CLOSE           = 12
WRITE_ONLY      = 131
READ_ONLY       = 135
DEVICE_FAILED   = 144
NOT_IMPLEMENTED = 146

; AltirraOS takes the zero that starts a missing name for an empty entry in its table of devices,
; and jumps through that.
        patch CIO_FINDS_DEVICE, 4
        jsr begin_search
        nop

; Atari's CIO lets a transfer through if its command and ICAX1 share any bit. It asks that first,
; even of a channel that is closed.
        patch CIO_CHECKS_ACCESS, 9
        jsr check_access
        jmp CIO_CHECKS_ACCESS + 9
        patch CIO_FINDS_CLOSED, 4
        jsr check_access
        nop

        room SPARE
begin_search:
        ldx #33                 ; the last entry
        lda ICAX4Z
        bne :+
        lda #EOL
:       rts

; Returns OK in Y and the command in A, or else returns an error to its caller's caller.
check_access:
        lda ICCOMZ
        cmp #CLOSE
        bcs @allowed
        bit ICAX1Z
        bne @allowed
        ldy #WRITE_ONLY
        cmp #8
        bcc :+
        ldy #READ_ONLY
:       pla
        pla
        rts
@allowed:
        ldy #OK
        rts

; BASIC calls a device's PUT itself, so CIO can't refuse for the keyboard.
        patch KEYBDV + 6, 2
        .word refuse_put - 1
        room SPARE
refuse_put:
        ldy #NOT_IMPLEMENTED
        rts

; The emulator has no tape. AltirraOS takes the failed read for a bad record and gives error 163,
; or from 3.49 takes it for a good one.
    .if IS_3_49
LOWEST_MARK = $FA               ; of a record
        replace TAPE_CHECKS_RECORD, {jsr check_record}
        room SPARE
check_record:
        stx BLIM
        cmp #LOWEST_MARK
        bcs :+
        stx BPTR
        pla
        pla
        ldy #DEVICE_FAILED
:       rts
    .else
        patch TAPE_CHECKS_RECORD, 2
        ldy #DEVICE_FAILED
    .endif

; What the OS is asked to do.

OPEN = 3

.segment "CODE2"

; Before CIO. An interpreter that has just been loaded opens the screen or a file before it runs
; a program, so that is the moment for the driver to look for one. Changes Y.
on_cio: pha
        lda ICCOM,x
        cmp #OPEN
        bne @done
        sta last_row            ; it may clear the screen, and no device has this row
        lda #LOG_OPEN
        jsr log_record
        lda activity
        cmp #IN_STATEMENT
        bcs @done
        lda #STOP_OPEN
        jsr stop
@done:  pla
        rts

; Before the OS's memo pad or self test, which is where BYE goes. Changes A.
on_bye: lda activity
        cmp #IN_STATEMENT
        bcc @done
        lda #AFTER_BYE
        sta activity
        lda #STOP_BYE
        jmp stop
@done:  rts

; In place of a call on AltirraOS's way to the picture that asks for a disk. Changes A.
on_boot_failed:
        lda #STOP_BOOT_FAILED
        sta boot_failed
        jmp stop

; The end of an interrupt that the driver raised while the OS ROM was switched out, as it is under
; Turbo-BASIC XL.
hide_os_again:
        dec PORTB
        pla
        rti

; Counting frames, stopping the emulator, and the log.

.segment "CODE"

tick:   inc frame
        lda frame
        cmp alarm
        bne ticked
        inc alarm               ; so that stepping frame by frame needs no word from the driver
        lda #STOP_CLOCK

; Hands over to the driver, with the reason in A. Changes A.
stop:   nop                     ; the breakpoint
        lda log_end
        sta log_read
ticked: rts

; In place of the OS's JMP (VVBLKI). The OS has saved the registers.
on_frame:
        jsr tick
        sec
        rol frame_counted
        jmp (VVBLKI)

; In place of the write to COLPF1 early in the OS's vertical blank. It counts the frame for a
; program, such as Turbo-BASIC XL, that comes here from an NMI handler of its own. Changes A.
on_system_blank:
        sta COLPF1
        lsr frame_counted
        bcc tick
        rts

; Starts the record of the kind in A. Changes A and Y.
log_record:
        pha
        lda #LOG_ESCAPE
        jsr log
        pla

; Adds A to the log. Changes A and Y.
log:    ldy log_end
        sta log_ring,y
        iny
        sty log_end
        iny
        cpy log_read
        bne ticked
        lda #STOP_LOG_FULL
        bne stop

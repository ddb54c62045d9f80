; The routines of P:, in place of those that would talk to a printer on the serial bus.

.segment "CODE"

printer_close:
        ldy #LOG_PRINTER_CLOSED
        bne log_printer
printer_put:
        ldy #LOG_PRINTER
log_printer:
        pha
        tya
        jsr log_record
        pla
        jsr log
printer_ready:
        ldy #1
        rts

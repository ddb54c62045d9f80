; Routines for a machine that no longer runs its program. The driver copies them to the log's
; page when it needs them, so they take no room the rest of the time.

.segment "ONCE"

; Stops at one exact cycle just below the picture. A saved state doesn't hold the beam's
; position, so a machine that loads one here will always go on from it in the same way.
park:   sei
        lda #0
        sta NMIEN
        sta DMACTL
@top:   lda VCOUNT
        bne @top
@below: sta WSYNC
        lda VCOUNT
        cmp #125
        bne @below
        sta WSYNC
        lda #STOP_LOG_FULL
        jmp stop

; Where a machine whose CPU has jammed waits to have its picture taken.
idle:   jmp idle

; The first DOSINI. It loads the disk's executables, and then leaves the rest to startup.s.
;
; AUTORUN.SYS is the user's. A8KIT.COM is what the disk runs in place of the built-in BASIC:
; another interpreter, or a program in machine code.
; Files take their buffers from the top down, so this code lasts unless three are open at once.

CH      = $02FC
EDITRV  = $E400

        .segment "AUTORUN"

first_start:
        lda #<install
        sta DOSINI
        lda #>install
        sta DOSINI + 1
        jsr install

        lda skips_autorun
        lsr                     ; SKIP_INIT stands for all of the file
        bcs @own
        lda #<autorun_name
        ldy #>autorun_name
        jsr open_file
        bmi @own
        lda skips_autorun
        jsr load_channel_1_skipping
        lda run_name
        cmp #EOL
        beq @own
        jsr restore_editor

@own:   lda #<own_name
        ldy #>own_name
        jsr open_file
        bpl :+
        lda #0                  ; STATUS #1 takes whatever name the channel was last given
        sta ICBAL,x
        sta ICBAL + 1,x
        jmp start_up

:       jsr restore_editor
        ldx #1
        stx BOOTED              ; what the OS would do after the boot, which it never finishes
        dex
        stx COLDST
        lda #<finished
        sta dos_vector
        sta DOSVEC
        lda #>finished
        sta dos_vector + 1
        sta DOSVEC + 1
        lda run_name
        cmp #EOL
        beq :+
        jsr hook_editor
:       lda #>(finished - 1)    ; the program may open files, and so overwrite this code
        pha
        lda #<(finished - 1)
        pha
        jmp load_channel_1

; Opens the file named at A (low) and Y (high) on channel 1. Returns N set if it can't.
open_file:
        ldx #$10
        sta ICBAL,x
        tya
        sta ICBAL + 1,x
        jmp open_to_load

; Many an AUTORUN.SYS types a RUN command of its own, by standing in for E: or by making it read
; the screen. Here it is the named program that must run.
restore_editor:
        ldx #HATABS_SIZE - 3
@find:  lda HATABS,x
        cmp #'E'
        bne :+
        lda #<EDITRV
        sta HATABS + 1,x
        lda #>EDITRV
        sta HATABS + 2,x
:       dex
        dex
        dex
        bpl @find
        lda EDITRV + VECTOR_PUT
        sta ICPTL
        lda EDITRV + VECTOR_PUT + 1
        sta ICPTL + 1
        lda #MODE_UPDATE
        sta ICAX1
        lda #$FF
        sta CH
        rts

autorun_name:   .byte "D:AUTORUN.SYS", EOL
own_name:       .byte "D:A8KIT.COM", EOL

        ; Every OPEN writes three bytes there.
        .assert * <= DOS2_LOADER, lderror, "the start-up code lies over DOS 2's loader"

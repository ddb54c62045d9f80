; The three boot sectors: they load A8KIT.SYS, the first file in the directory, behind themselves.
; a8kit.disk.boot.handler knows the offsets of the fields from `signature` to `skips_autorun`.

        .import __FILE_START__, __FILE_LAST__

        .segment "BOOT"

boot_record:
        .byte 0, 3
        .word boot_record, first_start
        jmp load_handler

        ; Programs written for DOS 2 look for its settings here, and some POKE them.
        ; Two drives are claimed, as a set bit for drive 8 would promise a RAM disk.
        .byte FILES, %00000011
        .res 5

signature:
system_name:    .byte "A8KIT   SYS"
boot_capacity:  .byte 125
run_name:       .res 13, EOL    ; the file to RUN; an EOL first means none
skips_autorun:  .byte 0         ; 1 to leave AUTORUN.SYS out, or 2 to leave out its RUN routine

        .assert signature = $0710, lderror, "a8kit.disk.boot.handler expects the signature at 16"

damaged_text:   .byte "A8KIT.SYS IS MISSING OR DAMAGED", EOL

; Prints the line at A (low) and Y (high). Changes X.
print_line:
        ldx #0
        sta ICBAL
        sty ICBAL + 1
        stx ICBLL + 1
        lda #120
        sta ICBLL
        lda #CIO_PUT_RECORD
        sta ICCOM
        jmp CIOV

; Where an executable ends up when it has finished. a8kit knows it by DOSVEC, which points here.
finished:
        jmp finished

        more_state

        ; POKE 1913,80 is the well-known way to make DOS 2 write without verifying.
        .res 1913 - $0700 - (* - boot_record)
write_command:  .byte DRIVE_WRITE

; Below MEMLO: BASIC does not clear arrays, and programs count on finding zeros in them.
load_area = vtoc
        .assert __FILE_LAST__ + $100 <= load_area, lderror, "loading would overwrite its buffer"

load_handler:
        lda #1
        sta DUNIT
        lda #<load_area
        sta DBUFLO
        lda #>load_area
        sta DBUFHI
        lda #<DIR_SECTOR
        ldy #>DIR_SECTOR
        jsr read_boot_sector
        bmi @unreadable
        lda load_area + ENTRY_FLAGS
        bmi @damaged
        ldy #NAME_SIZE - 1
@compare:
        lda load_area + ENTRY_NAME,y
        cmp system_name,y
        bne @damaged
        dey
        bpl @compare

        lda #<__FILE_START__
        sta buffer
        lda #>__FILE_START__
        sta buffer + 1
        lda load_area + ENTRY_START
        ldy load_area + ENTRY_START + 1
@sector:
        jsr read_boot_sector
        bmi @unreadable
        ldy #0
@copy:  lda load_area,y
        sta (buffer),y
        iny
        cpy boot_capacity
        bne @copy
        tya
        clc
        adc buffer
        sta buffer
        bcc :+
        inc buffer + 1
:       cmp #<__FILE_LAST__
        lda buffer + 1
        sbc #>__FILE_LAST__
        bcs @loaded
        ldx load_area + 1,y
        lda load_area,y         ; the slot number is 0, so this is the link's high byte
        cmp #4
        bcs @damaged
        tay
        txa
        bne @sector
        cpy #0
        bne @sector

@damaged:
        lda #<damaged_text
        ldy #>damaged_text
        jsr print_line
@halt:  jmp @halt

@unreadable:
        sec                     ; the OS says BOOT ERROR and tries again
        rts

@loaded:
        clc
        rts

read_boot_sector:
        sta DAUX1
        sty DAUX2
        lda boot_capacity
        ; falls through

; Reads sector DAUX of drive DUNIT to DBUF. A is the capacity of a sector. Returns as `call_drive`.
receive_sector:
        jsr set_sector_size
        lda #DRIVE_READ
receive:
        ldy #SIO_RECEIVE
        ; falls through

; Gives the drive command A, with the data going in direction Y. Returns the status in Y and N.
call_drive:
        sta DCOMND
        lda #SIO_DISK
        sta DDEVIC
        lda #15
        bit DCOMND
        bvs :+
        lda #224                ; the two commands below $40 format, which takes minutes
:       sta DTIMLO
        txa
        pha
        jsr call_sio
        pla
        tax
        tya
        rts

; BREAK in the middle of an update would leave the disk half changed, so it is put off.
call_sio:
        sty DSTATS
        tya
        pha
    .ifdef HAS_RAM_DISK
        jsr ram_sio
    .else
        jsr SIOV
    .endif
        pla
        cpy #ERR_BREAK
        bne @done
        sty BRKKEY
        tay
        jsr call_sio
        lda #0
        sta BRKKEY
@done:  rts

; A is the capacity of a sector.
set_sector_size:
        clc
        adc #3
        sta DBYTLO
        lda #0
        rol a
        sta DBYTHI
        rts

; The D: handler for an executable that carries files: drive 1 is a disk in memory.
;
; A loader may be using the handler's memory, so the executable has all this STAGED_BY bytes higher,
; with the sectors after it, and `arrive` moves it down. The sectors are the VTOC, the first few of
; the directory, and then those from 4 on. a8kit.disk.boot.ram_disk knows the fields' places.

HAS_RAM_DISK = 1

        .include "handler.s"

STAGED_BY       = $2000 - boot_record
SECTORS         = resident_end + $200
FIRST_DATA_SECTOR = 4
ERR_DEVICE      = 144

from    = $32           ; SIO's own pointers
to      = $34
sector  = from
caller  = to

        .segment "DRIVER"

        .assert * = resident_end, lderror, "the driver must follow the handler's buffers"

yields_to_dos:  .byte 0         ; not 0 if a D: that is there already is to stay
system_sectors: .byte 0
all_sectors:    .word 0
staged_pages:   .byte 0         ; of sectors
end_page:       .byte 0         ; the first after the disk's free sectors
is_basic:       .byte 0
program_start:  .word 0

; This much runs where it was loaded, and so has only branches and staged addresses.
arrive: lda yields_to_dos + STAGED_BY
        beq @move
        ldx #HATABS_SIZE
@find:  lda HATABS - 3,x
        cmp #'D'
        bne :+
        jmp (program_start + STAGED_BY)
:       dex
        dex
        dex
        bne @find
@move:  ldy #0
        sty from
        sty to
        lda #>(boot_record + STAGED_BY)
        sta from + 1
        lda #>boot_record
        sta to + 1
        ldx #>(SECTORS - boot_record)
        jsr move_pages + STAGED_BY
        jmp settle

; Returns X and Y as 0, and the pointers after what it has moved.
move_pages:
        lda (from),y
        sta (to),y
        iny
        bne move_pages
        inc from + 1
        inc to + 1
        dex
        bne move_pages
        rts

settle: ldx staged_pages
        jsr move_pages
        ldx #>STAGED_BY         ; BASIC does not clear arrays, and programs count on zeros in them
        tya
@clear: sta (to),y
        iny
        bne @clear
        inc to + 1
        dex
        bne @clear
        stx COLDST
        inx
        stx BOOTED
        lda #<reinstall
        sta DOSINI
        lda #>reinstall
        sta DOSINI + 1
        lda is_basic
        bne :+
        lda #<finished
        sta dos_vector
        lda #>finished
        sta dos_vector + 1
:       jsr reinstall
        jmp (program_start)

reinstall:
        jsr install
        lda end_page
        sta MEMLO + 1
        rts

; Stands in for SIOV. Returns the status in Y.
ram_sio:
        ldy DUNIT
        dey
        beq :+
        jmp SIOV
:       lda DCOMND
        cmp #DRIVE_STATUS
        bne :+
        sty DVSTAT              ; single density
        iny
        rts
:       cmp #$40                ; the commands below this format
        bcc @refuse

        lda DAUX1
        sbc #<VTOC_SECTOR
        tax
        lda DAUX2
        sbc #>VTOC_SECTOR
        bcc @data
        bne @refuse
        cpx system_sectors
        bcc @found
@refuse:
        ldy #ERR_DEVICE
        rts

@data:  lda DAUX1
        adc system_sectors
        tax
        lda DAUX2
        adc #0
        tay
        txa
        sec
        sbc #FIRST_DATA_SECTOR
        tax
        tya
        sbc #0
        tay
        cpx all_sectors
        sbc all_sectors + 1
        bcs @refuse
        tya

@found: lsr                     ; A and X count sectors, of which a page has two
        txa
        ror
        tax
        lda #0
        ror
        sta sector
        txa
        adc #>SECTORS
        sta sector + 1
        lda DBUFLO
        sta caller
        lda DBUFHI
        sta caller + 1
        ldy #127
@copy:  lda (caller),y
        bit DSTATS
        bmi :+
        lda (sector),y
:       sta (sector),y
        sta (caller),y
        dey
        bpl @copy
        ldy #OK
        rts

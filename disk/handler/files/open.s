; OPEN and CLOSE.
;
; What is written becomes part of the disk only at CLOSE, and in this order: the data, the VTOC,
; then the link or the entry that leads to the data. RESET or a failed write before that leaves
; no broken file behind.

        .code

open:   jsr enter
        bcc @take               ; a program freed the IOCB behind our back
        ldx #FILES - 1
@find:  lda file_mode,x
        beq @take
        dex
        bpl @find
        ldy #ERR_TOO_MANY
        jmp fail

@take:  jsr begin_command
        jsr parse_file_spec
        jsr open_in_mode
        lda iocb
        sta file_iocb,x
        lda ICAX1Z
        sta file_mode,x
        jsr offer_dos2_loader
        jmp succeed

open_in_mode:
        lda ICAX1Z
        cmp #MODE_READ
        beq open_to_read
        cmp #MODE_UPDATE
        beq open_to_update
        cmp #MODE_WRITE
        beq open_to_write
        cmp #MODE_WRITE | MODE_APPEND
        beq open_to_append
        and #<~1                ; 7 is DOS 2.5's other way to ask for the directory
        cmp #MODE_READ | MODE_DIRECTORY
        bne bad_command
        jmp open_listing

bad_command:
        ldy #ERR_COMMAND
        jmp fail

open_to_update:
        jsr must_find
        jsr must_be_writable
        jmp read_first_sector

open_to_read:
        jsr must_find
read_first_sector:
        jsr start_chain
        jmp read_next_sector

open_to_append:
        jsr must_find
        jsr must_be_writable
        lda directory + ENTRY_FLAGS,y
        sta file_flags,x
        jsr start_chain
        jsr load_vtoc_to_write
        jsr save_entry          ; unchanged: this finds out now if the disk is protected
@walk:  jsr read_next_sector
        inc file_count_lo,x
        bne :+
        inc file_count_hi,x
        lda file_count_hi,x
        cmp #>1024              ; longer than the disk, so the chain loops
        bcc :+
        jmp wrong_file
:       jsr is_last_sector
        bne @walk
        lda file_length,x
        sta file_offset,x
        lda file_sector_lo,x
        sta file_join_lo,x
        lda file_sector_hi,x
        sta file_join_hi,x
        rts

open_to_write:
        jsr find_first
        bcs @create
        jsr delete_file         ; the entry keeps its name for CLOSE to bring back
        jmp @allocate

@create:
        jsr load_vtoc_to_write
        lda free_slot
        bpl :+
        ldy #ERR_DIR_FULL
        jmp fail
:       sta file_slot,x
        jsr load_entry
        jsr name_entry
        jsr entry_offset
        jsr vacate_entry

@allocate:
        lda #FLAGS_FILE
        sta file_flags,x
        jsr allocate_sector
        jsr note_start
        jmp advance

; Gives the entry at offset Y the name in `pattern`.
name_entry:
        stx temp
        ldx #0
@next:  lda pattern,x
        cmp #'?'
        bne :+
        lda #0
        sta dir_loaded
        jmp bad_name
:       sta directory + ENTRY_NAME,y
        iny
        inx
        cpx #NAME_SIZE
        bne @next
        ldx temp
        rts

note_start:
        lda file_next_lo,x
        sta file_start_lo,x
        lda file_next_hi,x
        sta file_start_hi,x
        rts

link_to_start:
        lda file_start_lo,x
        sta file_next_lo,x
        lda file_start_hi,x
        sta file_next_hi,x
        rts

; Returns Z set if this channel has allocated no sector.
has_start:
        lda file_start_lo,x
        ora file_start_hi,x
        rts

close:  jsr enter
        bcs @done               ; CIO closes a channel whose OPEN failed, too
        lda file_mode,x
        sta temp
        and #MODE_WRITE
        tay
        lda #0
        sta file_mode,x
        tya
        beq @done
        jsr must_be_sound
        lda temp
        cmp #MODE_UPDATE
        bne @written
        jsr flush_update
@done:  jmp succeed

@written:
        jsr write_this_sector
        jsr save_vtoc
        lda file_join_lo,x
        ora file_join_hi,x
        bne @appended
        jsr load_entry
        lda file_start_lo,x
        sta directory + ENTRY_START,y
        lda file_start_hi,x
        sta directory + ENTRY_START + 1,y
        lda #0
        beq @enter

@appended:
        jsr has_start
        beq :+
        jsr join_appended
:       jsr load_entry
        lda directory + ENTRY_FLAGS,y
        and #FLAG_LOCKED        ; it may have been locked while it was open
@enter: ora file_flags,x
        sta directory + ENTRY_FLAGS,y
        lda file_count_lo,x
        sta directory + ENTRY_COUNT,y
        lda file_count_hi,x
        sta directory + ENTRY_COUNT + 1,y
        jsr save_entry
        jmp succeed

; Links the file's old last sector to the first of those appended.
join_appended:
        lda file_join_lo,x
        sta file_next_lo,x
        lda file_join_hi,x
        sta file_next_hi,x
        jsr read_next_sector
        jsr link_to_start
        jmp write_this_sector

; Fails with the error that made the handler give up writing file X, if there was one.
must_be_sound:
        ldy file_error,x
        beq :+
        jmp fail
:       rts

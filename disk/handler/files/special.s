; STATUS, NOTE, POINT and the XIO commands.

        .code

; For an open file, all is well. Otherwise it tells if the named file is there and unlocked.
status: jsr enter
        bcc @done
        jsr begin_on_name
        jsr must_find
        jsr must_be_unlocked
@done:  jmp succeed

special:
        jsr enter
        lda ICCOMZ
        eor #XIO_NOTE           ; unlike CMP, this keeps the carry
        beq note
        eor #XIO_NOTE ^ XIO_POINT
        beq point
        bcs :+
        lda file_mode,x         ; XIO has overwritten the mode that CIO checks an open channel by
        ldy iocb
        sta ICAX1,y
        sta ICAX1Z
        bcc @command

:       lda ICCOMZ              ; a load needs the channel for itself
        cmp #XIO_LOAD
        beq @load
        cmp #XIO_LOAD_SPARTA
        bne @command
@load:  jmp load_by_xio

@command:
        lda ICCOMZ
        cmp #XIO_RENAME
        beq rename
        cmp #XIO_DELETE
        beq delete
        cmp #XIO_LOCK
        beq lock
        cmp #XIO_UNLOCK
        beq lock
        cmp #XIO_FORMAT_SINGLE
        beq :+
        cmp #XIO_FORMAT
        beq :+
        jmp bad_command
:       jmp format

note:   bcs closed
        ldy iocb
        lda file_sector_lo,x
        sta ICAX3,y
        lda file_sector_hi,x
        sta ICAX4,y
        lda file_offset,x
        sta ICAX5,y
        jmp succeed

closed: jmp not_open

point:  bcs closed
        jmp move_to_point

delete: jsr begin_on_name
        jsr must_find
:       jsr delete_file
        jsr find_next
        bcc :-
        jmp succeed

lock:   jsr begin_on_name
        jsr must_find
@next:  lda ICCOMZ
        cmp #XIO_UNLOCK
        lda directory + ENTRY_FLAGS,y
        ora #FLAG_LOCKED
        bcc :+
        eor #FLAG_LOCKED
:       sta directory + ENTRY_FLAGS,y
        jsr save_entry
        jsr find_next
        bcc @next
        jmp succeed

; "D:OLD,NEW". A wildcard in NEW keeps the old character.
rename: jsr begin_on_name
        jsr parse_name
        jsr refuse_leading_digit
        ldy #NAME_SIZE - 1
:       lda pattern,y
        sta new_name,y
        dey
        bpl :-
        jsr parse_file_spec
        jsr must_find
@next:  jsr must_be_unlocked
        ldx #0
@copy:  lda new_name,x
        cmp #'?'
        beq :+
        sta directory + ENTRY_NAME,y
:       iny
        inx
        cpx #NAME_SIZE
        bne @copy
        ldx #SCRATCH
        jsr save_entry
        jsr find_next
        bcc @next
        jmp succeed

; Starts a command that needs no open file. Returns the offset of the name's end in Y.
begin_on_name:
        ldx #SCRATCH
        jsr begin_command
        jmp parse_file_spec

move_to_point:
        lda file_mode,x
        and #MODE_READ | MODE_DIRECTORY
        cmp #MODE_READ
        beq :+
        ldy #ERR_POINT
        jmp fail

:       ldy iocb
        lda file_length,x       ; 0 after a failed read, when the buffer is not to be believed
        beq @read
        lda ICAX3,y
        cmp file_sector_lo,x
        bne @read
        lda ICAX4,y
        cmp file_sector_hi,x
        beq @in_sector
@read:  jsr flush_update
        ldy iocb
        lda ICAX3,y
        sta file_next_lo,x
        lda ICAX4,y
        sta file_next_hi,x
        jsr read_next_sector
        ldy iocb

@in_sector:
        lda file_length,x
        cmp ICAX5,y
        bcs :+
        ldy #ERR_POINT_BYTE
        jmp fail
:       lda ICAX5,y
        sta file_offset,x
        jmp succeed

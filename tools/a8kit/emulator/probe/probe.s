; The probe: a few routines that the driver hooks into the ROMs of the emulated machine.
;
; They count frames, log printed text, notice when the program polls for input, and stop
; the emulator at one breakpoint when the driver has something to do. They live at
; addresses where a real machine has nothing, so the program keeps all of its memory.
; A hook keeps every register unless it says otherwise. `make` in this folder assembles it.

ROWCRS  = $54
COLCRS  = $55
DINDEX  = $57
STMCUR  = $8A
FR0     = $D4
PADDL0  = $0270
TXTROW  = $0290
TXTCOL  = $0291
VVBLKI  = $0222
COLPF1  = $D017
AUDCTL  = $D208
STIMER  = $D209
RANDOM  = $D20A
SKCTL   = $D20F
WSYNC   = $D40A
VCOUNT  = $D40B
EOL     = $9B

; Why the emulator stopped, passed in A. The same values as probe.Stop.
STOP_CLOCK = 1
STOP_LOOP  = 2
STOP_DRAIN = 3
STOP_RND   = 4
STOP_ERROR = 5
STOP_LOAD  = 6
STOP_TRACE = 7

; What a poll reads. The same values as probe.Poll.
KEY_WAIT = $01
KEY      = $02
KEY_HELD = $04
STICK    = $08
TRIGGER  = $10
CONSOLE  = $20

SITES = 16

; The trace is kept in mirrors of the chips' registers, which become RAM only for coverage.
trace_line_low  := $D000
trace_line_high := $D200
trace_frame     := $D300
trace_vcount    := $D400
TRACE_START      = $40

output := $D500                 ; a ring of printed characters

.segment "DATA"                 ; at $D100

; The driver sets these five before every run.
alarm:          .byte 0         ; stop when `frame` gets here
wake:           .byte 0         ; 1 to stop at the end of the next frame with output
watch:          .byte 0         ; stop when polls of these kinds go round in a loop
output_limit:   .byte $FF
forget:         .byte 0         ; 1 to start the list of poll sites afresh

frame:          .byte 0
output_end:     .byte 0
cursor:         .byte 0         ; where the last printed character left it, hashed
dictating:      .byte 0
boot_failed:    .byte 0
counted:        .byte 0         ; bit 0 is set if on_frame has counted this frame
seed:           .res 4
random_byte:    .byte 0
offset_cell:    .byte 0         ; the zero page address of BASIC's place in its line
trace_end:      .byte TRACE_START
traced:         .word 0         ; STMCUR at the last entry of the trace
editor_put:     .word 0         ; the ROM's own routines
screen_put:     .word 0
target:         .word 0
site_count:     .byte 0
loop_start:     .byte 0         ; at STOP_LOOP, the index of the site that came round again
; Each array has room for one more: the poll under way.
site_low:       .res SITES + 1
site_high:      .res SITES + 1
site_address:   .res SITES + 1
site_kind:      .res SITES + 1

; The addresses that count as input, and their kinds.
; A paddle shares its port with the stick, and its trigger is the stick's left or right.
.define KEYS     $2FC, $2F2, $2DC, $D209, $D20F
.define PORTS    $278, $279, $D300, $270, $271, $27C, $27D
.define BUTTONS  $284, $285, $D010, $D011, $D01F
input_low:      .lobytes KEYS, PORTS, BUTTONS
input_high:     .hibytes KEYS, PORTS, BUTTONS
input_kind:     .byte KEY, KEY, KEY, KEY_HELD, KEY_HELD
                .res 7, STICK
                .byte TRIGGER, TRIGGER, TRIGGER, TRIGGER, CONSOLE
INPUTS = input_high - input_low

; Before each statement, with its token in A and Y just past it. Hooked only for coverage.
; An entry is made when a line starts, and when control comes back into one. Bit 7 of the
; entry's frame tells which.
on_statement:
        pha
        tya
        pha
        lda #$80
        cpy #5
        beq @enter
        lda #0
        ldy STMCUR
        cpy traced
        bne @enter
        ldy STMCUR+1
        cpy traced+1
        beq @token
@enter: jsr trace
@token: pla
        tay
        pla
        cmp #$18                ; LOAD and RUN may bring in another program
        beq @load
        cmp #$25
        bne @done
@load:  pha
        lda #STOP_LOAD
        jsr stop
        pla
@done:  rts

trace:  eor frame
        and #$80
        eor frame
        ldy trace_end
        sta trace_frame,y
        lda VCOUNT
        sta trace_vcount,y
        ldy #1
        lda (STMCUR),y
        ldy trace_end
        sta trace_line_high,y
        ldy #0
        lda (STMCUR),y
        ldy trace_end
        sta trace_line_low,y
        lda STMCUR
        sta traced
        lda STMCUR+1
        sta traced+1
        inc trace_end
        beq @full
        rts
@full:  lda #STOP_TRACE
        jmp stop

.segment "CODE"                 ; at $D600

tick:   inc frame
        lda frame
        cmp alarm
        bne go_on
        lda #STOP_CLOCK
stop:   nop                     ; the breakpoint
go_on:  rts

; In place of the OS's JMP (VVBLKI). The OS has saved the registers.
on_frame:
        jsr tick
        sec
        rol counted
        jmp (VVBLKI)

; In place of the write to COLPF1 early in the OS's vertical blank. It counts the frame for a
; program, such as Turbo-BASIC XL, that comes here from an NMI handler of its own. Changes A.
on_system_blank:
        sta COLPF1
        lsr counted
        bcc tick
        rts

; In place of the PUT routines of S: and E:.
on_screen_put:
        pha
        lda DINDEX
        cmp #3                  ; GRAPHICS 0 to 2 take characters, the rest colours
        pla
        bcc @text
        jmp (screen_put)
@text:  ldy #screen_put - editor_put
        bne put
on_editor_put:
        ldy #0
put:    pha
        lda editor_put,y
        sta target
        lda editor_put+1,y
        sta target+1
        jsr hash_cursor
        cmp cursor
        beq @log
        lda #EOL                ; the program moved the cursor: this text doesn't join the last
        jsr log
@log:   pla
        pha
        jsr log
        lsr wake
        bcc @print
        ldy frame
        iny
        sty alarm
@print: pla
        jsr @rom
        php
        pha
        jsr hash_cursor
        sta cursor
        pla
        plp
        rts
@rom:   jmp (target)

hash_cursor:
        lda ROWCRS
        eor TXTROW
        asl
        asl
        asl
        eor COLCRS
        eor TXTCOL
        rts

log:    ldy output_end
        sta output,y
        iny
        sty output_end
        cpy output_limit
        bne @room
        lda #STOP_DRAIN
        jmp stop
@room:  rts

; Before Atari BASIC's STICK and STRIG read PADDL0,X. Changes A, Y and FR0.
on_controller:
        txa
        clc
        adc #<PADDL0
        sta FR0
        lda #>PADDL0
        sta FR0+1
        ldy #0

; Before BASIC reads (FR0),Y for the program. Changes A.
on_read:
        lda FR0+1
        cmp #2
        beq @maybe
        cmp #$D0
        bcs @maybe
        rts
@maybe: txa
        pha
        tya
        pha
        clc
        adc FR0
        ldx #INPUTS - 1
        ldy FR0+1
@find:  cmp input_low,x
        beq @page
@next:  dex
        bpl @find
        jmp restore
@page:  pha
        tya
        cmp input_high,x
        beq @input
        pla
        jmp @next
@input: pla
        sta site_address + SITES
        ldy offset_cell
        lda 0,y
        clc
        adc STMCUR
        sta site_low + SITES
        lda STMCUR+1
        adc #0
        sta site_high + SITES
        lda input_kind,x
        bne poll

; Before the OS's keyboard handler looks for a key. Changes A.
on_key_wait:
        txa
        pha
        tya
        pha
        lda #0
        sta site_high + SITES
        lda #KEY_WAIT

; A program is waiting for input when it polls from the same place twice.
poll:   sta site_kind + SITES
        and watch
        beq restore
        ldy #0
        lsr forget
        bcs @add
        ldy site_count
        cpy #SITES
        beq @full
        ldx site_count
@seek:  dex
        bmi @add
        lda site_high,x
        cmp site_high + SITES
        bne @seek
        lda site_low,x
        cmp site_low + SITES
        bne @seek
        lda site_address,x
        cmp site_address + SITES
        bne @seek
        beq @loop
@full:  ldx #0
@loop:  stx loop_start
        lda #STOP_LOOP
        jsr stop
        ldy #0
        sty forget
@add:   lda site_low + SITES
        sta site_low,y
        lda site_high + SITES
        sta site_high,y
        lda site_address + SITES
        sta site_address,y
        lda site_kind + SITES
        sta site_kind,y
        iny
        sty site_count
restore:
        pla
        tay
        pla
        tax
        rts

; Before BASIC reads (FR0),Y: PEEK(RANDOM) gets a seeded byte too. Changes A.
on_random_peek:
        lda FR0+1
        cmp #>RANDOM
        bne @other
        lda FR0
        cmp #<RANDOM
        bne @other
        jsr on_random
        sta random_byte
        lda #<random_byte
        sta FR0
        lda #>random_byte
        sta FR0+1
        ldy #0
@other: rts

; In place of RND's reads of RANDOM: Marsaglia's xorshift with shifts 8, 9 and 23.
; Unlike POKEY's, its numbers don't depend on when they are asked for. Returns A and Y.
on_random:
        ldy #2                  ; x ^= x << 8
@left:  lda seed,y
        eor seed+1,y
        sta seed+1,y
        dey
        bpl @left
        lda seed+3              ; x ^= x >> 9
        lsr
        tay
        lda seed+2
        ror
        pha
        lda seed+1
        ror
        eor seed
        sta seed
        pla
        eor seed+1
        sta seed+1
        tya
        eor seed+2
        sta seed+2
        lda seed+1              ; x ^= x << 23
        lsr
        lda seed
        ror
        tay
        lda #0
        ror
        eor seed+2
        sta seed+2
        tya
        eor seed+3
        sta seed+3
        tay
        rts

; When RND has its result in FR0. Changes A.
on_rnd_result:
        lda dictating
        beq return
        lda #STOP_RND
        jmp stop

; When an error that no TRAP catches is about to be printed.
on_error:
        pha
        lda #STOP_ERROR
        jsr stop
        pla
return: rts

; Hooks that replace instructions run them here. hooks.py fills this in.
stubs:
.assert $D800 - stubs >= 44, error, "no room for the stubs that Atari BASIC needs"

.segment "ONCE"                 ; at $D500, until the output ring takes its place

; atari800 starts POKEY's random generator from the host's clock. In its 9-bit mode the
; generator wraps every 511 steps and shows $00 at only one of them, and it stands still
; while SKCTL is 0. So stopping it at that value puts it in a known state. This runs once,
; before the OS.
start:  sei
        ldx #3
        stx SKCTL
        lda #$80
        sta AUDCTL
@find:  sta WSYNC
        lda RANDOM
        bne @find
        sta SKCTL
        jsr next_frame          ; the end of a frame drops the whole turns that it has made
        sta AUDCTL
@skip:  sta WSYNC               ; each seed holds it for its own number of scanlines
        dec random_byte
        bne @skip
        stx SKCTL
        jsr next_frame
        sta STIMER
        jmp ($FFFC)

; Returns 0 in A.
next_frame:
        sta WSYNC
        lda VCOUNT
        beq next_frame
@top:   sta WSYNC
        lda VCOUNT
        bne @top
        sta WSYNC
        rts

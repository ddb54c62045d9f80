; The probe's variables, in two pages where a real machine has nothing.

SLOTS = 35                      ; in the table of trace.s
GUARD = $A8

log_ring := $D600

.segment "STATE"

; If either guard changes, machine code has written over these pages.
first_guard:    .byte GUARD

; The driver's wishes. It writes the first four together, so their order matters.
alarm:          .byte 0         ; stop when `frame` gets here
watch:          .byte 0         ; stop before the program reads one of these controls
wake:           .byte 0         ; 1 to stop at the end of the next frame with output
dictating:      .byte 0         ; 1 to stop when RND has a result
typed_code:     .byte $FF       ; when K: takes this key...
typed_character: .byte 0        ; ...it returns this character
trace_is_timed: .byte 0         ; $80 to log each run with its time, and not to count runs
stand_in:       .byte 0         ; what BASIC reads in place of a control, or of RANDOM
seed:           .res 4
paddles:        .res 8, 228     ; the OS reads these for POKEY's, once a paddle has been turned
paddles_are_hooked: .byte 0
stops_at_usr:   .byte 0         ; STOP_USR to stop before each USR

frame:          .byte 0
frame_counted:  .byte 0         ; bit 0 is set if on_frame has counted this frame
activity:       .byte IN_NO_BASIC
usr_called:     .byte 0
usr_address:    .word 0
boot_failed:    .byte 0
polled_control: .byte 0
other_reads:    .byte 0         ; counts USRs, and PEEKs of anything but a control
key_return:     .word 0

log_end:        .byte 0
log_read:       .byte 0         ; log_end at the last stop
printing:       .byte 0         ; LOG_EDITOR or LOG_SCREEN while the OS puts a character
character:      .byte 0
last_row:       .byte 0         ; the cell after the last character, with its device
last_column:    .byte 0
; The driver copies these at STOP_DISPLAY, in the order of DISPLAY_CELLS.
known_display:  .res 8, $FF

; The run of statements that is under way
run_is_open:    .byte 0
run_line:       .word 0
run_first:      .byte 0
run_last:       .byte 0
run_outcome:    .byte 0
run_address:    .word 0
run_next:       .byte 0
new_program:    .byte 1
is_emptying:    .byte 0
next_slot:      .byte 0
slot_count_low: .res SLOTS      ; the frame, if the trace is timed
slot_count_high: .res SLOTS     ; VCOUNT, if the trace is timed

.segment "GUARD"

last_guard:     .byte GUARD

; These mirrors of POKEY's registers become RAM only for coverage.
.segment "TRACE"

slot_line_low:  .res SLOTS
slot_line_high: .res SLOTS
slot_first:     .res SLOTS      ; 0 in an empty slot
slot_last:      .res SLOTS
slot_outcome:   .res SLOTS

; The addresses that the runtime and compiled code use.
;
; A number is six bytes. If the first is 0, the next three are an integer in two's complement.
; Otherwise they are a decimal number as Atari BASIC keeps it. Zero is both.
;
; A word is passed and returned in A (low) and X (high), and a number in FR0. A routine may change
; every register and all scratch cells, unless it says otherwise. Between statements the CPU's stack
; is empty, so the address at its bottom always tells which statement is running.

; The OS
DOSVEC  = $0A
APPMHI  = $0E
BRKKEY  = $11
RTCLOK  = $12
ICAX1Z  = $2A
ICAX2Z  = $2B
RMARGN  = $53
ROWCRS  = $54
COLCRS  = $55
DINDEX  = $57
SAVMSC  = $58
OLDROW  = $5A
OLDCOL  = $5B
OLDCHR  = $5D
OLDADR  = $5E
LOGCOL  = $63
RAMTOP  = $6A
SWPFLG  = $7B
CALLER  = $01FE
PADDL0  = $0270
ESCFLG  = $02A2
BOTSCR  = $02BF
COLOR0  = $02C4
RUNAD   = $02E0
INITAD  = $02E2
RAMSIZ  = $02E4
MEMTOP  = $02E5
MEMLO   = $02E7
CRSINH  = $02F0
CHBAS   = $02F4
ATACHR  = $02FB
CH      = $02FC
FILDAT  = $02FD
DSPFLG  = $02FE
SSFLAG  = $02FF
ICCOM   = $0342
ICSTA   = $0343
ICBAL   = $0344
ICPTL   = $0346
ICBLL   = $0348
ICAX1   = $034A
ICAX2   = $034B
ICAX3   = $034C
ICAX5   = $034E
BASICF  = $03F8
LBUFF   = $0580
AUDF1   = $D200
AUDC1   = $D201
AUDCTL  = $D208
RANDOM  = $D20A
SKCTL   = $D20F
PORTB   = $D301
EDITOR_PUT = $E406
SCREEN_PUT = $E416
KEYGET  = $E424
CIOV    = $E456
BLKBDV  = $E471
OS_KIND = $FCD8                 ; $A2 on a 400 or an 800

; BASIC's cells, which programs PEEK
LOMEM   = $80
VVTP    = $86
STMTAB  = $88                   ; here, where the arrays of fixed size start
STMCUR  = $8A
STARP   = $8C
RUNSTK  = $8E
STACK_TOP = $90
DATAD   = $B6
DATALN  = $B7
ERRNUM  = $B9
STOPLN  = $BA
ERRSAV  = $C3
COLOR   = $C8
PTABW   = $C9
FR0     = $D4                   ; and five more bytes for a product
FR1     = $E0
CIX     = $F2
INBUFF  = $F3
RADFLG  = $FB

page    = $92                   ; a pointer whose low byte is always 0
first   = $94                   ; a statement's arguments. No expression changes these
second  = $96
third   = $98
channel = $9A                   ; 16 times its number, and 0 between statements
printed = $9B                   ; the characters of this PRINT so far
next_tab = $9C
word_count = $9D                ; the bytes in `words`
data_pointer = $9E              ; at the comma or the line end before the next item
handler = $A0                   ; the code that TRAP leads to. Its high byte is 0 for none
destination = $A2               ; of a computed jump
index1  = $A4                   ; subscripts
index2  = $A6
temporaries = $A8               ; for compiled code
TEMPORARIES = 14
text    = $BC                   ; the address of the string that an expression gave
length  = $BE
other_text = $C4
other_length = $C6
pointer = $C0
entry   = $D2                   ; in the table of variables

; Scratch
whole   = $E6                   ; three bytes
factor  = $E9                   ; three bytes
remainder = $EC                 ; three bytes
sign    = $EF
count   = $F0
scratch = $F1

EOL     = $9B
CLEAR_SCREEN = $7D
SCREEN  = $60
SPARE_CHANNEL = $70
UNITS   = $40                   ; the exponent of the numbers from 1 to 99

; CIO's commands
OPEN    = 3
GET_RECORD = 5
GET_BYTES = 7
PUT_BYTES = 11
CLOSE   = 12
STATUS  = 13

; An entry in the table of variables has a type, a number of planes, an address and two sizes.
DIMMED  = $01

; The kinds of entry on BASIC's stack
FOR_FRAME = 0
GOSUB_FRAME = 1
EXEC_FRAME = 2
REPEAT_FRAME = 3
WHILE_FRAME = 4
DO_FRAME = 5

; Where things are in AltirraOS. atari800 5.0 has version 3.28, 5.1 to 7.1 have 3.41, and its
; sources since 7.1.2 have 3.49. The columns are those three for the XL, and then for the 800.

IS_XL                = ROM < 3
IS_3_49              = ROM .mod 3 = 2

place CHECKSUM,               $7F2360CA, $DB5D4910, $5890AE8E, $C6B85B12, $15CDD333, $01554788

; Rooms: the old handlers of S: and E:, and bytes that were never used
place DISPLAY,                $F5D2, $F5D1, $F5D1, $F59F, $F59E, $F59E
place DISPLAY_END,            $F9FA, $F9FC, $FA02, $F9C7, $F9C9, $F9CF
place EDITOR,                 $F9FA, $F9FC, $FA02, $F9EA, $F9EC, $F9F2
place EDITOR_END,             $FDDA, $FDD9, $FDDA, $FD9F, $FD9E, $FD9F
place SPARE,                  $F2C6, $F2C9, $F2E5, $F304, $F314, $F315
SPARE_END            = $F3EE

; Routines that are called
place KEYBOARD_GET,           $FE6C, $FE6B, $FE73, $FE69, $FE68, $FE70
place SOUND_BELL,             $E4CC, $E4CC, $E4CC, $E4CC, $E4CC, $E4CC
OPEN_MODE_0          = $F3F2

; Instructions that are replaced
place BOOT_ERROR_PUT,         $F224, $F227, $F243, $F2F0, $F300, $F301
place KEYBOARD_FINDS_CODE,    $FEB1, $FEB3, $FEBB, $FEAF, $FEAC, $FEB4
place OPEN_ENTERS_WINDOW,     $F4EA, $F4E9, $F4E9, $F4E5, $F4E4, $F4E4
place OPEN_CLEARS,            $F5B9, $F5B8, $F5B8, $F586, $F585, $F585
place OPEN_FINISHES,          $F52C, $F52B, $F52B, $F523, $F522, $F522
place CLOSE_REOPENS,          $FE3F, $FE3E, $FE3F, $0000, $0000, $0000
place TAPE_CHECKS_RECORD,     $EDC9, $EDCC, $EDD4, $EF00, $EF0E, $EF11
place CIO_FINDS_DEVICE,       $E769, $E769, $E769, $E70C, $E70C, $E70C
place CIO_CHECKS_ACCESS,      $E566, $E566, $E566, $E54C, $E54C, $E54C
place CIO_FINDS_CLOSED,       $E542, $E542, $E542, $E528, $E528, $E528
OPEN_KEEPS_DMA       = $F3F9
OPEN_FORGETS_CURSOR  = $F401

; The math pack is laid out alike for both machines.
AFP_SIGN             = FR2 + 3
AFP_DIGITS_READ      = $D882
AFP_NORMALIZES       = $D897
FPI_WITH_PAIRS       = $D9DC         ; FPI goes on from here with the number of whole pairs in A
DIVISION_END         = $DBA1
DIVISION_HELPERS     = $DBB9
ARITHMETIC           = $DBFF
ARITHMETIC_END       = $DD40
TABLES_GAP           = $DD74
TABLES_GAP_END       = $DD89
LOGARITHM_END        = $DF48
    .if IS_3_49
IFP_SETS_EXPONENT    = $DBFB
FPI_READS_THOUSANDS  = $DA00
FPI_READS_HUNDREDS   = $DA18
FPI_READS_TABLE      = $DA2F
XFORM_DIVIDES        = $DEC6
ADDITION_END         = $DACC
DIVISION_HELPERS_END = $DBE8
IFP_EXPONENT         = UNITS + 2
    .else
IFP_SETS_EXPONENT    = $D9C9
FPI_READS_TABLE      = $DA33
ADDITION_END         = $DACD
DIVISION_HELPERS_END = $DBFF
IFP_EXPONENT         = UNITS + 3
    .endif

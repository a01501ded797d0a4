"""The font: Latin-1 from code 32 on, in cells of 8 x 14. Code 127 stands for all others."""

from __future__ import annotations

import unicodedata

from canvas import WHITE, Canvas
from library import Library

# Each word is a character and then its rows, from the top of a capital down. A row is one digit
# in base 32, whose bits are its pixels. Rows 8 and 9 hang below the baseline.
GLYPHS = r"""
A699F999 BE99E99E C6988896 DE99999E EF88E88F FF88E888 G698B997 H999F999 I7222227 J3111996
K99ACA99 L888888F MHRLLHHH N9DDBB99 O6999996 PE999E88 Q69999961 RE999E99 S788611E TV444444
U9999996 VHHHAAA4 WHHHLLRH XHHA4AHH YHHHA444 ZF12488F
a0061797 b88E999E c0034443 d1179997 e0069F87 f1272222 g007999716 h88E9999 i1011111
j101111112 k889ACA9 l2222221 m00ULLLL n00E9999 o0069996 p00E999E88 q007999711 r0056444
s007861E t2272221 u0099997 v00HHAA4 w00HLLLA x0099699 y009999716 z00F168F
069BD996 12622227 2691248F 3E11611E 4359F111 5F8E1196 6688E996 7F112444 86996996 96997116
!1111101 "55 #0AVAVA0 $4FKE5U4 %PQ248BJ &8KK8LID '11 (12222221 )21111112 *04LEL4 +044V44
,00000112 -0007 .0000001 /1122244 :0010001 ;00100112 <012421 =00F0F >042124 ?E116404
@EHNLNGE [32222223 \4422211 ]31111113 ^25 _0000000F `21 {12242221 |11111111 }42212224
~005A ¡001011111 ¢02788720 £344E44F ¤0HEAEH ¥HA4V4V4 ¦11101111 §7869961E ¨5 ©EHNPNHE
ª3530700 «05AKA5 ¬000F1 ®EHTRTHE ¯F °252 ±44V440V ²6127 ³7316 ´12 µ009999E88 ¶FTTD555
·0001 ¸000000012 ¹2627 º2520700 »0KA5AK ¼8894B53 ½889472B ¾O8P4B53 ¿002026887 ÆFKKUKKN
ÐE99T99E ×0HA4AH ØDIJLP9M Þ8E999E8 ß699A99A æ00Q5FKB ð5257996 ÷040V04 ø00DILAM
þ88E999E88 ı0011111
"""
PLACEHOLDER = "VHRLRHV"
ACCENTS = {
    "\u0300": "21",
    "\u0301": "12",
    "\u0302": "25",
    "\u0303": "5A",
    "\u0308": "05",
    "\u030a": "33",
    "\u0327": "13",
}
CEDILLA = "\u0327"


def pixels(rows: str, top: int) -> list[tuple[int, int]]:
    bits = [int(row, 32) for row in rows]
    width = max(bits).bit_length()
    return [
        (width - 1 - bit, top + y)
        for y, row in enumerate(bits)
        for bit in range(width)
        if row >> bit & 1
    ]


def glyph(character: str, shapes: dict[str, str]) -> Canvas:
    base, *accents = character if character in shapes else unicodedata.normalize("NFD", character)
    base = "ı" if base == "i" and accents else base
    parts = [pixels(shapes.get(base, PLACEHOLDER), 4)]
    for accent in accents:
        parts.append(pixels(ACCENTS[accent], 11 if accent == CEDILLA else 1 + 2 * base.islower()))
    widths = [max(x for x, _ in part) for part in parts]
    cell = Canvas(8, 14)
    for part, width in zip(parts, widths):
        for x, y in part:
            cell.put(1 + x + (max(widths) - width + 1) // 2, y, WHITE)
    return cell.outline(corners=True)


def add_to(library: Library) -> None:
    shapes = {word[0]: word[1:] for word in GLYPHS.split()}
    shapes["\xad"] = shapes["-"]
    characters = [chr(code) for code in range(32, 256)]
    cells = [Canvas(8, 14) if c in " \xa0" else glyph(c, shapes) for c in characters]
    library.sprite("ui/font", cells, columns=16)

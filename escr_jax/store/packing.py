"""This compresses what SQL need not read: reports, glosses and the texts as the model read them.

A report or a text is compressed with a preset dictionary, which is text that zlib may refer to as
if it had come just before. The store's format depends on these dictionaries to the last byte.
"""

import json
import zlib
from collections.abc import Mapping

from escr_jax.news.reports import Report

# These are the words and the punctuation that most reports have. The names are invented.
_REPORT_DICTIONARY = (
    b'"abduction":0.,"walkout":0.,"outbreak":0.,"culture":0.,"sport":0.,"disaster":0.,"fire":0.'
    b',"accident":0.,"business":0.,"election":0.,"appointment":0.,"arrest":0.,"court":0.,"riot":0.'
    b',"protest":0.,"death":0.,"bombing":0.,"shooting":0.,"assault":0.,"battle":0.,"airstrike":0.'
    b',"legislation":0.,"diplomacy":0. President government police people officials military '
    b"that with from was were has been said of the in the to the on the and for \\u2019s \\u201c"
    b'"displaced":[[,"missing":[[,"arrested":[[,"participants":[[]]],"injured":[[]]],{"dead":[[1,0.'
    b']]]},[["dollars",["dead",1,County",District","GB","United Kingdom",'
    b']],1.0,0.0,0.001,0.9,true,{"statement":0.0,"other":0.0},[["The ]]],[[["2020-01-01",'
    b'"2030-12-31",true],0.9,false],0.9]]],[],[],{},[],[[[1,"town","Elvan",null,"Kelm"'
    b']],[[-2,"region","US","United States",]],[[-7,"country","United States",null,null,"'
    b',false,{"]]],[["the ]],["'
)
_NO_HEADER = -zlib.MAX_WBITS  # A report is so short that zlib's header and checksum would count.


def pack_report(report: Report) -> bytes:
    packer = zlib.compressobj(wbits=_NO_HEADER, zdict=_REPORT_DICTIONARY)
    return packer.compress(report.to_json().encode()) + packer.flush()


def unpack_report(packed: bytes) -> Report:
    unpacker = zlib.decompressobj(_NO_HEADER, _REPORT_DICTIONARY)
    return Report.from_json(unpacker.decompress(packed).decode())


def pack_read_text(read: str, given: str) -> bytes | None:
    """Returns the text as it was read, in a few bytes where it repeats the text as it was given."""
    if read == given:
        return None
    packer = zlib.compressobj(zdict=given.encode())
    return packer.compress(read.encode()) + packer.flush()


def unpack_read_text(packed: bytes | None, given: str) -> str:
    """Undoes `pack_read_text`. It also reads the texts of format 1, which used no dictionary."""
    if packed is None:
        return given
    return zlib.decompressobj(zdict=given.encode()).decompress(packed).decode()


def pack_glosses(glosses: Mapping[str, str]) -> bytes | None:
    return zlib.compress(json.dumps(glosses, separators=(",", ":")).encode()) if glosses else None


def unpack_glosses(packed: bytes | None) -> dict[str, str]:
    return json.loads(zlib.decompress(packed)) if packed else {}

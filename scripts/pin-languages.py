"""Save maps in languages whose words were found otherwise, each with its best hits.

Run it with the release that wrote format 1:
    python scripts/pin-languages.py tests/mapfile/version-1-languages.zip
"""

import json
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from somviewer import Atlas

TEXTS = {
    "chinese": ["我喜欢机器学习", "图书馆的电脑太旧", "足球比赛很有趣"],
    "french": ["Cette voiture doit être rouge", "La plage est belle", "Une église ancienne"],
    "korean": ["학교에서 공부를 합니다", "도서관은 조용하다", "병원에 갑니다"],
    "polish": ["To jest bardzo stary dom", "Pociąg już odjechał", "Kawa była zimna"],
    "turkish": ["IŞIK çok güzel", "İstanbul'da bir gün", "Kitaplar masada"],
}

with TemporaryDirectory() as folder, zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_LZMA) as archive:
    for language, texts in TEXTS.items():
        atlas, path = Atlas.build(texts, language=language), Path(folder, f"{language}.somv")
        atlas.save(path)
        archive.write(path, path.name)
        hits = {text: {hit.id: sorted(hit.words) for hit in atlas.query(text, 1)} for text in texts}
        archive.writestr(f"{language}.json", json.dumps(hits))

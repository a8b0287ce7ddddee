#!/bin/sh
# Makes latin.traineddata. It needs Debian's tesseract-ocr, tesseract-ocr-script-latn and
# tesseract-ocr-{eng,deu,fra,spa,ita,por}.
set -eu
data=${TESSDATA_PREFIX:-/usr/share/tesseract-ocr/5/tessdata}
model=$(cd "$(dirname "$0")" && pwd)/latin.traineddata
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

combine_tessdata -u "$data/Latin.traineddata" latin.

# Six languages' words take 8 MB, where those of every language in Latin script take 89.
for language in eng deu fra spa ita por; do
  combine_tessdata -u "$data/$language.traineddata" "$language."
  dawg2wordlist "$language.lstm-unicharset" "$language.lstm-word-dawg" "$language.words"
done
LC_ALL=C sort -u ./*.words >words
wordlist2dawg words latin.lstm-word-dawg latin.lstm-unicharset

combine_tessdata latin.
mv latin.traineddata "$model"

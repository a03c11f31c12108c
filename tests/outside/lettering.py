"""Compares thalweg's lettering with that of Pango and HarfBuzz, in Debian's Noto fonts.

    lettering.py THALWEG

An SVG holds a title twice: as thalweg's outlines, and as invisible text. rsvg-convert draws each
alone, and the two must cover the same pixels.
"""

import io
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SVG = "{http://www.w3.org/2000/svg}"
# The share of all inked pixels that both must ink.
LEAST_OVERLAP = 0.95
TITLES = {
    "Noto Naskh Arabic": "بُحَيْرَة طَبَرِيَّة",
    "Noto Serif Devanagari": "नर्मदा क्षिप्रा नदी",
    "Noto Serif Hebrew": "נְהַר הַיַּרְדֵּן",
    "Noto Serif CJK SC": "黄河、骨",
}


def font_file(pattern: str) -> str:
    return subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)


def render(thalweg: str, title: str, font: str, output: str) -> None:
    options = ["--size", "1600", "--pen", "8", "--no-labels", "--quiet", "-o", output]
    subprocess.run([thalweg, "render", "lettered", "--title", title, "--font", font, *options], check=True)


def ink(element: ElementTree.Element) -> NDArray[np.bool_]:
    root = ElementTree.Element(f"{SVG}svg", width="1600", height="400")
    root.append(element)
    png = subprocess.check_output(["rsvg-convert"], input=ElementTree.tostring(root))
    return np.asarray(Image.open(io.BytesIO(png)).getchannel("A")) > 127


def overlap(thalweg: str, family: str, title: str) -> float:
    font = font_file(f"{family}:bold")
    render(thalweg, title, f"{font}#{family}" if font.endswith(".ttc") else font, "title.svg")
    groups = ElementTree.parse("title.svg").iter(f"{SVG}g")
    outlines, text = next(group for group in groups if group.findtext(f"{SVG}text") == title)
    outlines.set("stroke", "none")
    text.attrib |= {"fill-opacity": "1", "font-family": family, "font-weight": "bold"}
    # SVG takes a paragraph's direction from an attribute, and not from its first letter.
    if "Arabic" in family or "Hebrew" in family:
        text.attrib |= {"direction": "rtl", "text-anchor": "end"}
    ours, theirs = ink(outlines), ink(text)
    return float((ours & theirs).sum() / (ours | theirs).sum())


def red_pixels(path: str) -> int:
    red, green, _ = np.asarray(Image.open(path)).astype(int).T
    return int((red - green > 120).sum())


def main(thalweg: str) -> None:
    subprocess.run([thalweg, "generate", "--size", "32", "--quiet", "-o", "lettered"], check=True)
    for family, title in TITLES.items():
        share = overlap(thalweg, family, title)
        print(f"{family}: {share:.0%} of the ink is where Pango puts it")
        assert share > LEAST_OVERLAP
    for title, is_red in [("❤️", True), ("🐟", False)]:
        render(thalweg, title, font_file("Noto Color Emoji"), "emoji.png")
        assert (red_pixels("emoji.png") > 5000) == is_red, title
    print("Emoji have their colours")


if __name__ == "__main__":
    main(sys.argv[1])

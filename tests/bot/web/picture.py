"""Retakes docs/images/web.png: python -m tests.bot.web.picture"""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browsing import PATIENCE, chromium, served

PICTURE = Path(__file__).parents[3] / "docs" / "images" / "web.png"

if __name__ == "__main__":
    with served() as port, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 1440})
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"http://127.0.0.1:{port}")
        page.get_by_role("tab", name="Your server's history").click()
        page.get_by_text("Try the model-written demo chat").click()
        page.get_by_text("alert sent here").first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(2000)
        top = page.get_by_role("heading", name="Simmer").bounding_box()
        case = page.locator("article.case").bounding_box()
        height = case["y"] + case["height"] - top["y"] + 30
        clip = {"x": top["x"] - 30, "y": top["y"], "width": top["width"] + 60, "height": height}
        picture = Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")
    PICTURE.parent.mkdir(exist_ok=True)
    picture.save(PICTURE, optimize=True)

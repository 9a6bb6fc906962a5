"""Drives the viewer in Chromium, with a user's mouse and keys."""

import io
import os
import shutil

from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.select import Select

from wire import eventually

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]

TO_PAGE = """
    const [point, done] = arguments, box = document.getElementById('stage').getBoundingClientRect();
    import('./viewer/camera.js').then(({toScreen}) => toScreen(point)).then(([x, y]) => done([x + box.x, y + box.y]));
"""
DROP = """
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(arguments[1])], arguments[0]));
    document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):  # Chromium has no sandbox for root
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.resize(1000, 700)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def visit(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def show(self, made, rest=""):
        self.visit(f"{made.server.url}/#map={made.name}{rest}")
        self.await_text("facts", "version")

    def errors(self):
        """Since the last call. A refused request is no fault of the page."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["source"] != "network"]

    def find(self, name):
        return self.driver.find_element("id", name)

    def text(self, name):
        return self.driver.execute_script("return document.getElementById(arguments[0]).textContent", name)

    def await_text(self, name, words):
        eventually(lambda: words in self.text(name))

    def choose(self, name, value):
        Select(self.find(name)).select_by_value(value)

    def slide(self, name, value):
        self.driver.execute_script("const input = document.getElementById(arguments[0]); input.value = arguments[1];"
                                   "input.dispatchEvent(new Event('input'))", name, value)

    def drop(self, name, content):
        self.driver.execute_script(DROP, name, list(content))

    def pixel_of(self, point):
        """Of a point in the ground plane."""
        return self.driver.execute_async_script(TO_PAGE, point)

    def mouse(self, event, pixel, **members):
        x, y = pixel
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": event, "x": x, "y": y, **members})

    def drag(self, *points, shift=False):
        pixels = [self.pixel_of(point) for point in points]
        held = {"button": "left", "buttons": 1, "clickCount": 1, "modifiers": 8 * shift}
        self.mouse("mousePressed", pixels[0], **held)
        for pixel in pixels[1:]:
            self.mouse("mouseMoved", pixel, **held)
        self.mouse("mouseReleased", pixels[-1], **held | {"buttons": 0})

    def click(self, *points):
        for point in points:
            self.drag(point)

    def scroll(self, point, amount):
        self.mouse("mouseWheel", self.pixel_of(point), deltaX=0, deltaY=amount)

    def screenshot(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")

    def colour_at(self, point):
        return self.screenshot().getpixel(tuple(map(int, self.pixel_of(point))))

    def await_colour(self, point, colour):
        eventually(lambda: self.colour_at(point) == colour)

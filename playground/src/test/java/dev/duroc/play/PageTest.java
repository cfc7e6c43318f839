package dev.duroc.play;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.session.workspace.HostProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Drives the page in headless Chromium. {@code -Dscreenshots=DIR} keeps pictures of it. */
@Tag("slow")
class PageTest {
  private static Playground playground;
  private static ChromeDriver browser;

  @BeforeAll
  static void start() throws IOException {
    Optional<Path> chromium = onPath("chromium");
    Optional<Path> driver = onPath("chromedriver");
    boolean installed = chromium.isPresent() && driver.isPresent();
    String needs = "the page's tests need chromium and chromedriver on the PATH";
    assertThat(installed || !Boolean.parseBoolean(System.getenv("CI"))).as(needs).isTrue();
    assumeTrue(installed, needs);
    playground =
        new Playground(HostProcess.ofThisProcess(OutputStream.nullOutputStream()), null, 0);
    ChromeOptions options = new ChromeOptions().setBinary(chromium.get().toFile());
    options.addArguments(
        Splitter.on(' ')
            .splitToList(
                "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driver.get().toFile()).build(),
            options);
  }

  @AfterAll
  static void stop() throws IOException {
    if (browser != null) {
      browser.quit();
    }
    if (playground != null) {
      playground.close();
    }
  }

  @BeforeEach
  void open() {
    browser.manage().window().setSize(new Dimension(1400, 960));
    visit(playground.address().toString());
    await("#pig", "DUMP");
  }

  @Test
  void aQueryIsTranslatedRunAndIllustrated() throws IOException {
    find("#run").click();
    assertThat(await("#output", "rows")).contains("Duroc", "Berkshire");

    browser.findElements(By.cssSelector("#flow g")).stream()
        .filter(step -> step.getText().startsWith("by_"))
        .findFirst()
        .orElseThrow()
        .click();
    assertThat(await("#output", "{(")).contains("group: chararray");

    new Actions(browser)
        .moveToElement(browser.findElement(By.xpath("//*[@id='sql']//span[.='GROUP']")))
        .perform();
    assertThat(await("#pig .lit", "GROUP")).doesNotContain("LOAD");
    photograph("playground");
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    browser.manage().window().setSize(new Dimension(500, 1300));
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
    photograph("small-and-dark");
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
  }

  @Test
  void aNewTokenIsTakenWithoutLoadingThePageAgain() {
    browser.executeScript("localStorage.setItem('token', 'of the last server')");
    find("#run").click();
    await("#output", "holds its token");

    browser.get(playground.address().toString());
    find("#run").click();
    assertThat(await("#output", "rows")).contains("Berkshire");
  }

  @Test
  void pigLatinIsCompletedCheckedAndTranslated() {
    type("#pig", "a = LOAD 'pigs' USING HCatLoader();\nb = FOREACH a GENERATE nmae;\nDUMP b;");
    await("#problems", "no field named `nmae`");
    assertThat(await("#pig .mark-error", "nmae")).isEqualTo("nmae");

    type("#pig", "a = LOAD 'pigs' USING HCatLoader();\nb = FOREACH a GENERATE kil");
    new Actions(browser)
        .keyDown(Keys.CONTROL)
        .sendKeys(" ")
        .keyUp(Keys.CONTROL)
        .sendKeys(";\nDUMP b;")
        .perform();
    await("#sql", "kilos");
  }

  @Test
  void aWrongAnswerGetsACounterexample() throws IOException {
    find("#exercises").sendKeys("1");
    await("#pig", "DUMP pigs");
    type("#sql", "SELECT name, kilos FROM pigs WHERE kilos > 104");
    find("#check").click();
    assertThat(await("#output", "Likely cause")).contains("differs on this one row", "exactly 104");
    photograph("exercise");

    type("#sql", "SELECT name, kilos FROM pigs WHERE NOT kilos < 104");
    find("#check").click();
    await("#output", "No difference");
  }

  @Test
  void aDroppedFileIsATableWhoseCellsStayText(@TempDir Path folder) throws IOException {
    find("#file")
        .sendKeys(
            Files.writeString(folder.resolve("notes.csv"), "<b>note</b>,n\n<img src=x>,1\n")
                .toString());
    await("#tables", "notes");
    type("#sql", "SELECT * FROM notes");
    new Actions(browser).keyDown(Keys.CONTROL).sendKeys(Keys.ENTER).keyUp(Keys.CONTROL).perform();

    assertThat(await("#output", "1 row")).contains("<b>note</b>", "<img src=x>");
    assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
  }

  @Test
  void aLinkRestoresTheTextAndRunsNothing() {
    type("#sql", "SELECT label FROM pens -- & #1");
    find("#share").click();
    String link = browser.getCurrentUrl();
    visit(link);

    await("#sql", "SELECT label FROM pens -- & #1");
    await("#pig", "DUMP");
    assertThat(link).doesNotContain("token");
    assertThat(find("#output").getText()).doesNotContain("Orchard");
  }

  private static void visit(String address) {
    browser.get("about:blank");
    browser.get(address);
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void type(String editor, String text) {
    find(editor + " .CodeMirror").click();
    new Actions(browser).keyDown(Keys.CONTROL).sendKeys("a").keyUp(Keys.CONTROL).perform();
    browser.executeCdpCommand("Input.insertText", Map.of("text", text));
  }

  /**
   * Waits until the elements that a selector finds show some text, and gives all that they show.
   */
  @CanIgnoreReturnValue
  private static String await(String selector, String wanted) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].map(e => e.querySelector('.CodeMirror')?.CodeMirror.getValue() ?? e.textContent).join('')";
    String text = "";
    for (int tries = 0; tries < 600 && !text.contains(wanted); tries++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      text = (String) browser.executeScript(script, selector);
    }
    assertThat(text).as(find("#problems").getText()).contains(wanted);
    return text;
  }

  private static void photograph(String name) throws IOException {
    if (System.getProperty("screenshots") != null) {
      Files.write(
          Path.of(System.getProperty("screenshots"), name + ".png"),
          browser.getScreenshotAs(OutputType.BYTES));
    }
  }

  private static Optional<Path> onPath(String program) {
    return Splitter.on(':')
        .splitToStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}

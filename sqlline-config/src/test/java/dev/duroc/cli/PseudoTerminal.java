package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Duroc in a process of its own, on a pseudo-terminal that the program {@code script} opens. */
final class PseudoTerminal implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int SHOWN_ON_FAILURE = 400;
  private static final Pattern COLOUR = Pattern.compile("\033\\[[\\d;]*m");

  private final Process process;
  private final ByteArrayOutputStream received = new ByteArrayOutputStream();
  private int seen;

  PseudoTerminal(Path directory, Map<String, String> environment, String... arguments)
      throws IOException {
    Stream<String> java =
        Stream.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8",
            "-Duser.home=" + directory,
            "-Dduroc.terminal=true",
            "-Dduroc.stdout=TERMINAL",
            "-Dduroc.stderr=TERMINAL",
            Main.class.getName());
    String command =
        Stream.concat(java, Stream.of(arguments))
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(joining(" ", "stty cols 80 rows 50; exec ", ""));
    ProcessBuilder builder =
        System.getProperty("os.name").startsWith("Mac")
            ? new ProcessBuilder("script", "-q", "/dev/null", "sh", "-c", command)
            // A build that runs in the background ignores Ctrl-C, and so would its children.
            : new ProcessBuilder(
                "env", "--default-signal=INT", "script", "-qefc", command, "/dev/null");
    builder.environment().remove("NO_COLOR");
    builder.environment().putAll(Map.of("TERM", "xterm", "LC_ALL", "C.UTF-8", "SHELL", "/bin/sh"));
    builder.environment().put("HOME", directory.toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().putAll(environment);
    process = builder.directory(directory.toFile()).redirectErrorStream(true).start();
  }

  /** The process id of Duroc, which is the only child of {@code script}. */
  long pid() {
    return process.children().findFirst().orElseThrow().pid();
  }

  void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Pastes an entry at the prompt, and returns what stays on the screen before the next prompt. */
  String answerTo(String entry) throws IOException {
    type("\033[200~" + entry + "\033[201~\r");
    await("\033\\[\\?2004l");
    String answer = await(".*?(?=\033\\[\\?1h)");
    awaitPrompt();
    return answer.replaceAll("\r\033\\[\\?7l.*?\033\\[\\?7h|\r\033\\[K|\r", "");
  }

  /** Waits until the editor is ready for keys, which it says by asking for pastes in brackets. */
  void awaitPrompt() throws IOException {
    await("\033\\[\\?2004h.*?duroc> ");
  }

  /** Waits for a pattern to match what has come, colours aside, since the last match. */
  @CanIgnoreReturnValue
  String await(String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex, Pattern.DOTALL);
    for (Stopwatch waited = Stopwatch.createStarted(); ; ) {
      boolean hopeful = process.isAlive() && waited.elapsed().compareTo(PATIENCE) < 0;
      String plain = COLOUR.matcher(all()).replaceAll("");
      Matcher match = pattern.matcher(plain);
      if (match.find(Math.min(seen, plain.length()))) {
        seen = match.end();
        return match.group();
      }
      assertThat(hopeful)
          .as("%s in …%s", regex, StringUtils.right(plain, SHOWN_ON_FAILURE).replace("\033", "␛"))
          .isTrue();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  /** All that the terminal has been sent. */
  String all() throws IOException {
    InputStream output = process.getInputStream();
    received.write(output.readNBytes(output.available()));
    return received.toString(UTF_8);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}

package dev.duroc.session;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.syntax.Text;
import dev.duroc.storage.FilePath;
import java.util.ArrayList;
import java.util.List;

/** Finds the files that IMPORT names: in the working directory, and then along a search path. */
record Imports(Workspace workspace, Settings settings) {
  private static final String SEARCH_PATH = "pig.import.search.path";

  Source read(Text path) {
    try {
      FilePath here = workspace.localDirectory();
      String found =
          candidates(path.value()).stream()
              .filter(
                  file ->
                      workspace.storage().find(workspace.storage().resolve(here, file)).isPresent())
              .findFirst()
              .orElse(path.value());
      return workspace.read(here, found);
    } catch (DurocException e) {
      throw e.orAt(path.span());
    }
  }

  private List<String> candidates(String path) {
    List<String> candidates = new ArrayList<>(List.of(path));
    if (!path.matches("(?s)(\\.{0,2}/|\\w+:/).*")) {
      for (String folder :
          Splitter.on(',')
              .trimResults()
              .omitEmptyStrings()
              .split(settings.get(SEARCH_PATH).orElse(""))) {
        candidates.add(folder + "/" + path);
      }
    }
    return candidates;
  }
}

package org.hpcsite.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.files.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The step of scripts/setup-plugin that makes hpc: work outside the checkout. */
class PluginGroupIT {
  private static final String GROUP = "<pluginGroup>org.hpcsite</pluginGroup>";

  @TempDir Path base;

  @Test
  void addsOneLineToExistingSettingsAndKeepsTheRestAndACopy() throws IOException {
    String old =
        "<settings>\r\n  <!-- <pluginGroups>"
            + GROUP
            + "</pluginGroups> caf\u00e9 & $x -->\r\n</settings>\r\n";
    Path real =
        Files.writeString(Folders.create(base.resolve("dotfiles")).resolve("maven.xml"), old);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Files.createSymbolicLink(Folders.create(base.resolve("m2")).resolve("settings.xml"), real);

    name(true).succeeded().said("run scripts/setup-plugin");
    assertThat(Sandbox.read(real)).isEqualTo(old);

    name(false).succeeded().said("works in any folder");
    name(false).succeeded().neverSaid("Added");
    assertThat(Folders.list(real.getParent()).stream().map(Sandbox::read))
        .containsExactlyInAnyOrder(
            old,
            old.replace(
                "</settings>", "  <pluginGroups>" + GROUP + "</pluginGroups>\r\n</settings>"));
    assertThat(Files.getPosixFilePermissions(real)).hasSize(2);
    assertThat(base.resolve("m2/settings.xml")).isSymbolicLink();
  }

  @Test
  void writesSettingsWhereThereAreNone() {
    name(true).succeeded();

    assertThat(base.resolve("m2/settings.xml")).content().contains(GROUP);
  }

  @Test
  void leavesSettingsThatItCannotExtend() {
    Path file = base.resolve("m2/settings.xml");
    AtomicFiles.write(file, "<settings><mirrors></settings>");

    name(false).refused().said("is unchanged", "mvn org.hpcsite:hpc-maven-plugin:init");

    assertThat(Folders.list(file.getParent())).containsExactly(file);
    assertThat(file).hasContent("<settings><mirrors></settings>");
  }

  private Run name(boolean keep) {
    return Sandbox.withProject(base.resolve(UUID.randomUUID().toString()), "heat")
        .run(
            List.of(
                "bash",
                "-euc",
                "source \"$0\"; name_plugin_group \"$@\"",
                Sandbox.CHECKOUT.resolve("scripts/lib/plugin-group.sh").toString(),
                base.resolve("m2/settings.xml").toString(),
                String.valueOf(keep),
                "-Dmaven.repo.local=" + System.getProperty("it.localRepository")));
  }
}

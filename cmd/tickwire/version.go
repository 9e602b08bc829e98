package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/released"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print which build this is", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "tickwire version", version()) },
	}
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return describeBuild(cmp.Or(info, &debug.BuildInfo{}), released.Is())
}

func describeBuild(info *debug.BuildInfo, fromArchive bool) string {
	origin := "built from source"
	switch {
	case fromArchive:
		origin = "release archive"
	case info.Main.Sum != "":
		origin = "go install"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			origin += fmt.Sprintf(", commit %.12s", setting.Value)
		}
	}
	return fmt.Sprintf("%s (%s, %s %s/%s)", cmp.Or(info.Main.Version, "unknown"), origin, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/streamsim/streamsim/internal/text"
)

// count is a flag for a whole number of 0 or more. pflag's own would read 010 as 8.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "N" }

func (c *count) Set(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return errors.New("it must be a whole number of 0 or more")
	}
	*c = count(n)
	return nil
}

// needs checks the number of arguments, and shows the usage if it is wrong.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s; see %s --help", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	}
	var known []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			known = append(known, "--"+flag.Name)
		}
	})
	dashes := strings.Repeat("-", min(2, len(unknown.GetSpecifiedName())))
	return errors.New(text.Unknown("flag", dashes+unknown.GetSpecifiedName(), known))
}

// addOut gives a command the --out flag.
func addOut(cmd *cobra.Command, dir *string, usage string) {
	cmd.Flags().StringVar(dir, "out", "", usage)
	_ = cmd.MarkFlagDirname("out") // it fails only for a flag that does not exist
}

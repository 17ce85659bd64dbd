package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/core/catalog"
	"github.com/sluice/sluice/core/release"
)

func misuse(cmd *cobra.Command, message string) error {
	return fmt.Errorf("%s\nSee '%s --help'", message, cmd.CommandPath())
}

// orSay refuses wrong arguments by saying what the right ones are.
func orSay(valid cobra.PositionalArgs, message string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if valid(cmd, args) != nil {
			return misuse(cmd, message)
		}
		return nil
	}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}

// choiceFlag adds a flag whose default is the first word.
func choiceFlag(cmd *cobra.Command, name, usage string, words ...string) *string {
	c := &choice{words[0], words}
	cmd.Flags().Var(c, name, usage)
	completeFlag(cmd, name, func() []string { return words })
	return &c.value
}

type versionValue struct {
	*release.Version
	product release.Product
}

func (v versionValue) Set(text string) error {
	if err := v.UnmarshalText([]byte(text)); err != nil {
		return err
	}
	return catalog.ValidateVersion(v.product, *v.Version)
}

func (versionValue) Type() string { return "version" }

func versionFlag(cmd *cobra.Command, name, usage string, product release.Product, into *release.Versions) {
	cmd.Flags().Var(versionValue{into.Of(product), product}, name, usage)
	completeFlag(cmd, name, func() (known []string) {
		for _, v := range slices.Backward(catalog.KnownReleases(product)) {
			known = append(known, v.String())
		}
		return known
	})
}

func versionFlags(cmd *cobra.Command, into *release.Versions) {
	versionFlag(cmd, "kafka", "Kafka's or Confluent Platform's version: brokers, and Java clients unless --client is given", release.Kafka, into)
	versionFlag(cmd, "client", "the Java or Scala clients' version", release.Client, into)
	versionFlag(cmd, "librdkafka", "librdkafka's version", release.Librdkafka, into)
	versionFlag(cmd, "flume", "Flume's version", release.Flume, into)
}

func completeFlag(cmd *cobra.Command, name string, words func() []string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	})
}

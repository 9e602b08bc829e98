package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/internal/cli"
	"github.com/tickwire/tickwire/internal/dissect"
	"github.com/tickwire/tickwire/internal/dissect/hextext"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/torquedesc"
)

type dissectFlags struct {
	dissect.Options
	hex               []string
	msg, database     string
	describe, dialect string
}

// protocolOfFlag has the flags that only one protocol takes.
func protocolOfFlag() [][2]string {
	return [][2]string{
		{"msg", "ryzom"}, {"database", "ryzom"}, {"ticks-per-packet", "ryzom"}, {"godot", "godot"}, {"layer", "godot"},
		{"netfox", "godot"}, {"netfox-ids", "godot"}, {"describe", "torque"}, {"dialect", "torque"},
	}
}

func dissectCommand() *cobra.Command {
	var f dissectFlags
	cmd := &cobra.Command{
		Use: "dissect --protocol NAME (FILE | --hex HEX)", Short: "Explain Ryzom, R-Type, Godot or Torque packets field by field",
		Long: "Explain packets field by field. FILE is a pcap or pcapng capture, or hex, perhaps gzipped; - is standard input.\n" +
			"The status is 1 if any packet is bad.",
		Example: "  tickwire dissect --protocol ryzom --msg msg.xml --database database.xml session.pcapng\n" +
			"  tickwire dissect --protocol rtype --hex 'd3 00 00 00 01 00 00 00'\n" +
			"  tcpdump -U -w - udp port 7777 | tickwire dissect --protocol godot -",
		Args: f.check, RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	text := func(kind string, set func(string) error) pflag.Value { return cli.Text(new(string), kind, set) }
	flags.Var(cli.Choice(&f.Protocol, "ryzom", "rtype", "godot", "torque"), "protocol", "ryzom, rtype, godot or torque")
	flags.StringArrayVar(&f.hex, "hex", nil, "a packet as `hex`, in place of a file; repeat it for more")
	flags.Var(cli.Choice(&f.From, "client", "server"), "from", "client or server: who sent the hex, or a conversation's first packet (default: worked out)")
	flags.BoolVar(&f.JSON, "json", false, "write one JSON object, with a packet on each line")
	flags.Var(text("ports", f.addPorts), "port", "show only traffic to or from these, such as 4848,6084")
	flags.Var(text("port", f.setServer), "server", "the server's port, or its IP address and port (default: worked out)")
	flags.Var(cli.Choice(&f.Lines, "join", "split"), "lines", "join or split: whether adjacent lines of hex are one packet (default: worked out)")
	flags.StringVar(&f.msg, "msg", "", "ryzom: the msg.xml `file`, to name messages and their fields")
	flags.StringVar(&f.database, "database", "", "ryzom: the database.xml `file`, to explain deltas")
	flags.Var(cli.Count(&f.TicksPerPacket, 1), "ticks-per-packet", "ryzom: 1 for Core 4 or 2 for Khanat, to show each server packet's tick")
	flags.Var(cli.Choice(&f.Godot, "3", "4"), "godot", "godot: the engine's version, 3 or 4 (default: worked out)")
	flags.Var(cli.Choice(&f.Layer, "enet", "packet", "variant"), "layer", "godot: what the hex is: enet, packet or variant (default: worked out)")
	flags.Var(text("version", func(version string) error {
		format, err := foxwire.FormatOf(version)
		f.Netfox = &format
		return err
	}), "netfox", "godot: netfox's version, such as 1.40.2 (default: worked out)")
	flags.Var(text("list", f.setNetfoxIDs), "netfox-ids", "godot: the ids of netfox's ten commands, if they are not 0,1,2,3,4,5,6,7,8,9")
	flags.StringVar(&f.describe, "describe", "squiggle", "torque: the stream's `description`: a file, the text itself, or squiggle")
	flags.Var(cli.Choice(&f.dialect, "classic", "torque3d", "opentnl"), "dialect", "torque: classic, torque3d or opentnl, in place of the description's own")
	return cmd
}

func (f *dissectFlags) addPorts(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		port, err := strconv.ParseUint(strings.TrimSpace(word), 10, 16)
		if err != nil || port == 0 {
			return errors.New("it must be a port from 1 to 65535, or several with commas between")
		}
		f.Ports = append(f.Ports, uint16(port))
	}
	return nil
}

func (f *dissectFlags) setServer(text string) error {
	if port, err := strconv.ParseUint(strings.TrimPrefix(text, ":"), 10, 16); err == nil {
		f.Server = netip.AddrPortFrom(netip.Addr{}, uint16(port))
	} else {
		f.Server, _ = netip.ParseAddrPort(text) // the port is 0 after an error
	}
	if f.Server.Port() == 0 {
		return errors.New("it must be a port, or an IP address and a port, like 47851, 10.0.0.5:47851 or [::1]:47851")
	}
	return nil
}

func (f *dissectFlags) setNetfoxIDs(list string) error {
	words := strings.Split(list, ",")
	f.NetfoxIDs = nil
	for _, word := range words {
		id, err := strconv.ParseUint(strings.TrimSpace(word), 10, 8)
		if err != nil || len(words) != dissect.NetfoxCommands || slices.Contains(f.NetfoxIDs, uint8(id)) {
			return errors.New("it must be ten different numbers up to 255, for ping, pong, request time, set time, " +
				"full state, diff state, input, full sync, diff sync and identities")
		}
		f.NetfoxIDs = append(f.NetfoxIDs, uint8(id))
	}
	return nil
}

// check finds wrong usage, which includes a --hex that is no hex, before anything is written.
func (f *dissectFlags) check(cmd *cobra.Command, args []string) (err error) {
	switch {
	case f.Protocol == "":
		return errors.New("give --protocol: ryzom, rtype, godot or torque")
	case len(f.hex) > 0 && len(args) > 0:
		return errors.New("give a file or --hex, not both; hex with spaces needs quotes")
	case len(f.hex) == 0 && len(args) != 1:
		return errors.New("give one file, or - for standard input, or --hex")
	case f.database != "" && f.msg == "":
		return errors.New("--database needs --msg, which says which messages carry deltas")
	}
	for _, pair := range protocolOfFlag() {
		if name, protocol := pair[0], pair[1]; cmd.Flags().Changed(name) && protocol != f.Protocol {
			return fmt.Errorf("--%s is for --protocol %s", name, protocol)
		}
	}
	for _, text := range f.hex {
		if err := hextext.Check(text); err != nil {
			return fmt.Errorf("--hex: %w", err)
		}
	}
	if f.Protocol == "torque" {
		f.Description, err = torquedesc.Load(f.describe, f.dialect)
	}
	return err
}

func (f *dissectFlags) run(cmd *cobra.Command, args []string) error {
	var summary dissect.Summary
	err := cli.Action(func(cmd *cobra.Command) (err error) {
		if f.msg != "" {
			f.Messages, err = ryzomschema.LoadMessages(f.msg)
		}
		if f.database != "" && err == nil {
			f.Database, err = ryzomschema.LoadDatabase(f.database)
		}
		if err == nil {
			summary, err = f.dissect(cmd, args)
		}
		return err
	})(cmd, args)
	if err == nil && summary.Bad > 0 {
		return cli.Status(1)
	}
	return err
}

func (f *dissectFlags) dissect(cmd *cobra.Command, args []string) (dissect.Summary, error) {
	name, in := "--hex", io.Reader(strings.NewReader(strings.Join(f.hex, "\n\n")))
	switch {
	case len(args) == 0:
	case args[0] == "-":
		name, in = "standard input", interruptible(cmd.Context(), cmd.InOrStdin())
	default:
		file, err := os.Open(args[0])
		if err != nil {
			return dissect.Summary{}, err
		}
		defer func() { _ = file.Close() }() // it is only read
		name, in = args[0], file
		if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() { // such as the pipe of <(tcpdump ...)
			in = interruptible(cmd.Context(), file)
		}
	}
	if f.Protocol == "torque" && !cmd.Flags().Changed("describe") {
		fmt.Fprintf(cmd.ErrOrStderr(), "Reading as the tutorial's squiggle ball, in the dialect %v. "+
			"For another stream, give --describe or --dialect.\n", f.Description.Dialect())
	}
	summary, err := dissect.Run(cmd.Context(), in, cmd.OutOrStdout(), f.Options)
	if summary.Packets > 1 || summary.Bad > 0 || summary.Skipped != nil || summary.Packets == 0 && err == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), summary)
	}
	if _, namesItsFile := errors.AsType[*os.PathError](err); err != nil && !namesItsFile {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return summary, err
}

// interruptible lets Ctrl-C end a wait for input, so that the JSON is still closed.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

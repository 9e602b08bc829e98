package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDissect(t *testing.T) {
	const probe = "00000007818000000100"
	file := filepath.Join(t.TempDir(), "packets.txt")
	if err := os.WriteFile(file, []byte(probe+"\n\nnot hex\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"ryzom --hex " + probe, 0, "probe = 2", ""},
		{"ryzom --json --hex 000000078180 --hex " + probe, 1, `"value":2}`, "2 packets, 1 bad"},
		{"ryzom --json FILE", 1, "PROBE", `packets.txt: line 3: "not" is not hex`},
		{"ryzom --from server --msg ../../compat/ryzom/schema/sample/msg.xml --hex 0000000100000000340000000520", 0, "CHAT:SAY", ""},
		{"ryzom --msg nowhere.xml --hex 00", 1, "", "nowhere.xml"},
		{"ryzom nowhere.pcap", 1, "", "nowhere.pcap"},
		{"rtype --hex 0xd3,0,0 ", 2, "", "--hex: line 1"},
		{"rtype --hex 00 --msg msg.xml", 2, "", "--msg is for --protocol ryzom"},
		{"rtype --hex 00 FILE", 2, "", "not both"},
		{"rtype", 2, "", "give one file"},
		{"quake --hex 00", 2, "", "ryzom, rtype, godot or torque"},
		{"godot --netfox 1.40.2 --netfox-ids 9,8,7,6,5,4,3,2,1,0 --hex 03004e4607", 0, "netfox request time", ""},
		{"godot --server host --hex 00", 2, "", "it must be a port"},
		{"torque --dialect classic --describe n:int(8) --hex c9", 0, "n = 201", ""},
		{"torque --json --hex c9", 1, `"error"`, "dialect classic. For another stream, give --describe"},
		{"torque --dialect opentnl --describe n:flag --hex c900", 0, "trailing", ""},
		{"rtype .", 1, "", "tickwire: read .: "},
	} {
		args := strings.Fields("dissect --protocol " + c.args)
		if args[len(args)-1] == "FILE" {
			args[len(args)-1] = file
		}
		var stdout, stderr strings.Builder
		status := run(t.Context(), args, &stdout, &stderr)
		if status != c.status || !strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) ||
			c.stdout == "" && stdout.Len() > 0 || strings.Contains(c.args, "--json") && !json.Valid([]byte(stdout.String())) {
			t.Errorf("%s: status %d\n%s%s", c.args, status, &stdout, &stderr)
		}
	}
}

/** A page can move the panel with its own rule for `tickwire-overlay`. */
export const styles = `
:host { all: initial; position: fixed; top: 12px; right: 12px; z-index: 1000; color-scheme: dark }
* { box-sizing: border-box; margin: 0 }
details {
  max-height: calc(100dvh - 24px); overflow: auto;
  border: 1px solid #ffffff1c; border-radius: 12px; background: #0e121b; color: #9aa3b5;
  font: 11px/16px ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  user-select: none; -webkit-user-select: none;
}
details[open] { width: 268px }
summary { display: flex; gap: 8px; align-items: center; padding: 12px 14px; list-style: none; cursor: pointer }
summary::-webkit-details-marker { display: none }
summary::after { content: "+"; margin-left: auto }
[open] summary::after { content: "\\2013" }
[open] summary span { display: none }
b, span { color: #eee9dd; font-weight: 400; white-space: nowrap }
i { width: 7px; height: 7px; border-radius: 50%; background: #5fe3c0 }
.resuming i { background: #ffb84d }
.closed i { background: #ff6b73 }
dl { display: grid; gap: 6px; padding: 0 14px 12px }
dl div, dd { display: flex; gap: 6px; align-items: end; justify-content: space-between }
dd span { width: 70px; text-align: right }
svg { width: 80px; height: 20px; overflow: visible; border-bottom: 1px solid #ffffff14 }
path { fill: none; stroke: currentColor; stroke-width: 1.25; stroke-linejoin: round; vector-effect: non-scaling-stroke }
path:first-child { fill: currentColor; stroke: none; opacity: 0.16 }
section { display: grid; grid-template-columns: auto auto; gap: 8px; padding: 12px 14px; border-top: 1px solid #ffffff1c }
label { display: flex; gap: 4px 7px; align-items: center; cursor: pointer }
input { accent-color: #ffb84d; cursor: pointer }
.slider { grid-column: span 2; display: grid; grid-template-columns: 13ch 1fr 6ch; white-space: nowrap }
.slider span { text-align: right }
.slider input { width: 100%; min-width: 0; appearance: none; background: linear-gradient(#ffffff38 0 0) center / 100% 2px no-repeat }
:focus-visible { outline: 2px solid #ffb84d; outline-offset: -2px }
@media (pointer: coarse) { section { row-gap: 0; padding-block: 6px } label, .slider input { min-height: 30px } }
@media (max-width: 700px) { details:not([open]) b { display: none } }
`;

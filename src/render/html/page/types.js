// The data that ../data.h writes into the page.

/**
 * @typedef {object} Point
 * @property {string} label
 * @property {number | null} value
 * @property {boolean} step
 * @property {string | null} [date]
 * @property {string | null} [subject]
 * @property {string | null} [url]
 */

/**
 * @typedef {object} Evidence
 * @property {string} message
 * @property {[label: string, text: string][]} details
 * @property {string} name
 * @property {string} source
 * @property {string} testbed
 * @property {string} group
 * @property {string[]} path
 * @property {string} unit
 * @property {number | null} threshold
 * @property {[low: number, high: number] | null} range Of the change, in percent.
 * @property {(number | null)[]} baseline_samples
 * @property {(number | null)[]} samples
 * @property {Point[]} history
 */

/**
 * @typedef {[
 *   section: string, folded: boolean, label: string, metric: string, baselineText: string,
 *   valueText: string, changeText: string, noise: string, limit: string, rule: string,
 *   baseline: number | null, value: number | null, change: number | null,
 *   evidence?: Evidence]} PackedRow
 */

/**
 * @typedef {object} Profile
 * @property {string} source
 * @property {string} testbed
 * @property {string} group
 * @property {string} sampling
 * @property {{name: string, label: string, depth: number, baseline: number, value: number}[]} tree
 */

/**
 * @typedef {object} HotSpot
 * @property {string} name
 * @property {number} complexity
 * @property {number | null} baseline_complexity
 * @property {number} self
 * @property {number | null} total
 */

/**
 * @typedef {object} ReportData
 * @property {'report'} kind
 * @property {string} verdict Empty when nothing is gated.
 * @property {string} headline
 * @property {string[]} stories
 * @property {{file: string, lines: string[]}[]} files
 * @property {string[]} errors
 * @property {string[]} alerts
 * @property {string[]} warnings
 * @property {string[]} notes
 * @property {string[]} next_steps
 * @property {string[]} policy_changes
 * @property {string[][]} rules
 * @property {string[][]} sources
 * @property {number} omitted
 * @property {HotSpot[]} hot_spots
 * @property {Profile[]} profiles
 * @property {PackedRow[]} rows
 */

/**
 * @typedef {object} Step
 * @property {number} point
 * @property {string} change
 * @property {string} amount
 * @property {string} commit
 * @property {string} values
 * @property {string} title The commit's date and subject.
 */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {string} source
 * @property {string} metric
 * @property {string} unit
 * @property {Point[]} points
 * @property {Step[]} steps
 */

/**
 * @typedef {object} HistoryData
 * @property {'history'} kind
 * @property {string} headline
 * @property {string[]} warnings
 * @property {number} omitted
 * @property {Series[]} series
 */

export {};

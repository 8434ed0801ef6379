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

/** @typedef {{baseline: number, value: number}} Amounts */

/** @typedef {Amounts & {name: string, label: string, depth: number}} TreeFrame */

/**
 * @typedef {object} Cause
 * @property {string} name
 * @property {string} label
 * @property {string | null} file
 * @property {number | null} line
 * @property {boolean} changed
 * @property {string} counts What its amounts count; empty if they are not to be shown.
 * @property {number | null} baseline
 * @property {number | null} value
 * @property {number | null} share In percent of the whole increase.
 * @property {string | null} via
 * @property {string} via_label
 * @property {string | null} text
 * @property {string[]} patch Lines of the change's diff, each with its "+", "-" or " ".
 */

/**
 * @typedef {object} Place
 * @property {string} file
 * @property {number | null} line
 * @property {number | null} last_line
 * @property {string} message
 */

/**
 * @typedef {object} SourceLine
 * @property {number} line
 * @property {string} text
 * @property {boolean} changed
 * @property {number | null} baseline
 * @property {number | null} value
 */

/**
 * @typedef {object} Trace Where in the code a change lies.
 * @property {string} counts What the amounts of the lines and the frames count in one iteration.
 * @property {Cause[]} causes
 * @property {Place[]} locations
 * @property {{file: string, lines: SourceLine[]}[]} excerpts
 * @property {TreeFrame[]} tree
 */

/**
 * @typedef {object} Margins Of a noisy change, all in percent.
 * @property {number} change
 * @property {[low: number, high: number] | null} interval
 * @property {number | null} sure The change from which noise no longer explains it.
 */

/**
 * @typedef {object} Evidence
 * @property {string} message
 * @property {string} [story]
 * @property {Trace} [trace]
 * @property {Margins} [margins]
 * @property {[label: string, text: string][]} details
 * @property {string} name
 * @property {string} source
 * @property {string} testbed
 * @property {string} group
 * @property {string[]} path
 * @property {string} unit
 * @property {number | null} threshold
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
 * @property {TreeFrame[]} tree
 * @property {TreeFrame[]} functions All of them, each with its share on all call paths.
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
 * @property {{file: string, figures: string[]}[]} files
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

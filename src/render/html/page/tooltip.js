import {html} from './dom.js';

/** @type {Element | undefined} */
let tooltipOwner;

/**
 * Shows figures beside a point of the window.
 * @param {{x: number, y: number}} at
 * @param {string} title
 * @param {string} text
 * @param {Element} owner
 */
export function showTooltip(at, title, text, owner) {
  document.getElementById('tooltip')?.remove();
  tooltipOwner = owner;
  const tip = html('div', {id: 'tooltip', role: 'tooltip'}, [
    html('code', {}, [title]),
    html('div', {}, [text]),
  ]);
  document.body.append(tip);
  const gap = 14;
  const {clientWidth, clientHeight} = document.documentElement;
  const fitsBelow = at.y + gap + tip.offsetHeight < clientHeight;
  tip.style.left = `${Math.max(0, Math.min(at.x + gap, clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${fitsBelow ? at.y + gap : at.y - gap - tip.offsetHeight}px`;
}

/**
 * Leaves one that another picture has shown since.
 * @param {Element} owner
 */
export function hideTooltip(owner) {
  if (owner === tooltipOwner) document.getElementById('tooltip')?.remove();
}

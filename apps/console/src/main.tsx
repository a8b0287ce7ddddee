// First, so that each area's own styles come after it.
import './styles/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { watchForSignInLinks } from './shell/stored-key';

watchForSignInLinks();

const root = document.getElementById('console');
if (root === null) throw new Error('index.html has no #console.');
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
